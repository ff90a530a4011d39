package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints one of the hub's collections, a line for each record. */
abstract class ListCommand implements Callable<Integer> {
    private final String route;
    private final String title;
    private final List<String> keys;

    @Mixin
    private HubOptions hub = new HubOptions();

    @Option(names = "--json", description = "Print the hub's whole reply as JSON.")
    private boolean json;

    /** @param title in lower case, it is also the key of the reply's list */
    ListCommand(String route, String title, List<String> keys) {
        this.route = route;
        this.title = title;
        this.keys = keys;
    }

    @Override
    public final Integer call() throws IOException {
        String list = title.toLowerCase(Locale.ROOT);
        JsonNode reply = hub.connect().get(route, list);
        PrintWriter out = hub.commandLine().getOut();
        if (json) {
            out.println(Printable.escape(reply.toString()));
        } else {
            new Layout(out).list(title, reply.path(list), keys);
        }
        return 0;
    }
}
