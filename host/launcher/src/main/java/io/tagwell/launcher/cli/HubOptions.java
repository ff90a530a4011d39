package io.tagwell.launcher.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** How a client command finds its hub. */
final class HubOptions {
    @Spec(Spec.Target.MIXEE)
    private @Nullable CommandSpec command;

    @Option(names = "--home", paramLabel = "DIR", description = "The home of a hub on this machine (default: ./var).")
    private @Nullable Path homeFolder;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The hub's address, such as http://127.0.0.1:4571. The token is read from TAGWELL_TOKEN.")
    private @Nullable String url;

    CommandLine commandLine() {
        return requireNonNull(command).commandLine();
    }

    RestClient connect() throws IOException {
        if (url == null) {
            return connect(new Home(homeFolder == null ? Path.of(Home.DEFAULT) : homeFolder));
        }
        if (homeFolder != null) {
            throw new ParameterException(commandLine(), "Give --home or --url, not both.");
        }
        String token = System.getenv("TAGWELL_TOKEN");
        if (token == null || token.isBlank()) {
            throw new IOException("With --url, set TAGWELL_TOKEN to the content of the hub's config/admin.token.");
        }
        return new RestClient(url, token);
    }

    private static RestClient connect(Home home) throws IOException {
        if (Files.notExists(home.httpUrl())) {
            throw new IOException("No hub is running on " + home.root() + ".");
        }
        return new RestClient(Files.readString(home.httpUrl()), Files.readString(home.adminToken()));
    }
}
