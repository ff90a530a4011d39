package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "client",
        description = "Manages the API clients that devices and programs sign in as.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ClientCommand.Add.class, ClientCommand.ListAll.class, ClientCommand.Remove.class})
final class ClientCommand {
    private static final String ROUTE = "/api/clients";

    private ClientCommand() {}

    @Command(name = "add", description = "Makes a client, and shows its MQTT user name and password once.")
    static final class Add implements Callable<Integer> {
        @Mixin
        private HubOptions hub = new HubOptions();

        @Parameters(paramLabel = "NAME", description = "What to call it.")
        private String name = "";

        @Option(names = "--publish", paramLabel = "FILTER", description = "Where it may publish. Repeatable.")
        private List<String> publish = new ArrayList<>();

        @Option(names = "--subscribe", paramLabel = "FILTER", description = "What it may read. Repeatable.")
        private List<String> subscribe = new ArrayList<>();

        @Option(names = "--workspace", paramLabel = "ID", description = "Confines it to mHv1.0/ID/.")
        private @Nullable String workspace;

        @Option(names = "--id", paramLabel = "ID", description = "Its user name, if the device has one already.")
        private @Nullable String id;

        @Option(
                names = "--secret",
                paramLabel = "SECRET",
                arity = "0..1",
                interactive = true,
                description = "Its password, if the device has one already. Without a value, asks for it.")
        private @Nullable String secret;

        @Option(names = "--json", description = "Print the hub's whole reply as JSON.")
        private boolean json;

        @Override
        public Integer call() throws IOException {
            ObjectNode request = JsonNodeFactory.instance
                    .objectNode()
                    .put("name", name)
                    .put("id", id)
                    .put("secret", secret)
                    .put("workspace", workspace);
            publish.forEach(request.putArray("publish")::add);
            subscribe.forEach(request.putArray("subscribe")::add);
            JsonNode client = hub.connect().post(ROUTE, request, "secret");
            PrintWriter out = hub.commandLine().getOut();
            if (json) {
                out.println(Printable.escape(client.toString()));
            } else {
                out.println("id:     " + Printable.escape(client.path("id").asText()));
                out.println("secret: "
                        + (secret != null
                                ? "as given"
                                : Printable.escape(client.path("secret").asText())));
            }
            if (publish.isEmpty() && subscribe.isEmpty()) {
                hub.commandLine().getErr().println("Without --publish or --subscribe, it can do no more than sign in.");
            }
            return 0;
        }
    }

    @Command(name = "list", description = "Lists the clients and their rights.")
    static final class ListAll extends ListCommand {
        ListAll() {
            super(ROUTE, "Clients", List.of("id", "name", "workspace", "enabled", "publish", "subscribe"));
        }
    }

    @Command(name = "remove", description = "Deletes a client, which ends its connections, sessions and tokens.")
    static final class Remove implements Callable<Integer> {
        @Mixin
        private HubOptions hub = new HubOptions();

        @Parameters(paramLabel = "ID", description = "The client's id, as list shows it.")
        private String id = "";

        @Override
        public Integer call() throws IOException {
            hub.connect().delete(ROUTE, id);
            return 0;
        }
    }
}
