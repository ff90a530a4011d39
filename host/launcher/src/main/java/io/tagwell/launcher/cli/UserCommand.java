package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "user",
        description = "Manages the people who sign in to the console.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            UserCommand.Add.class,
            UserCommand.ListAll.class,
            UserCommand.Password.class,
            UserCommand.Link.class,
            UserCommand.Remove.class
        })
final class UserCommand {
    private static final String ROUTE = "/api/users";

    private UserCommand() {}

    /** The hub and the user that a command is about. */
    abstract static class OfUser implements Callable<Integer> {
        @Mixin
        HubOptions hub = new HubOptions();

        @Parameters(paramLabel = "NAME", description = "The name that the user signs in with.")
        String name = "";
    }

    /** Never an argument, which other users of the machine could see. */
    private static ObjectNode withPassword() throws IOException {
        return JsonNodeFactory.instance.objectNode().put("password", PasswordPrompt.read());
    }

    @Command(name = "add", description = "Makes a user. Asks for the password, or reads it from standard input.")
    static final class Add extends OfUser {
        @Option(
                names = "--role",
                required = true,
                paramLabel = "ROLE",
                description = "administrator, engineer or viewer.")
        private String role = "";

        @Option(names = "--workspace", paramLabel = "ID", description = "Confines the user to mHv1.0/ID/.")
        private @Nullable String workspace;

        @Override
        public Integer call() throws IOException {
            hub.connect()
                    .post(
                            ROUTE,
                            withPassword().put("name", name).put("role", role).put("workspace", workspace),
                            "name");
            return 0;
        }
    }

    @Command(name = "list", description = "Lists the users and their roles.")
    static final class ListAll extends ListCommand {
        ListAll() {
            super(ROUTE, "Users", List.of("name", "role", "workspace", "enabled", "lastSignIn"));
        }
    }

    @Command(name = "password", description = "Gives a user a new password, asked for as by add, and enables them.")
    static final class Password extends OfUser {
        @Override
        public Integer call() throws IOException {
            hub.connect().put(ROUTE, name, withPassword().put("enabled", true));
            return 0;
        }
    }

    @Command(name = "link", description = "Prints a link that signs a user in once.")
    static final class Link extends OfUser {
        @Override
        public Integer call() throws IOException {
            JsonNode link = hub.connect()
                    .post(RestClient.item(ROUTE, name) + "/link", JsonNodeFactory.instance.objectNode(), "url");
            hub.commandLine().getOut().println(Printable.escape(link.path("url").asText()));
            return 0;
        }
    }

    @Command(name = "remove", description = "Deletes a user, which signs them out.")
    static final class Remove extends OfUser {
        @Override
        public Integer call() throws IOException {
            hub.connect().delete(ROUTE, name);
            return 0;
        }
    }
}
