package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Shows the state of a running hub, its sources and its destinations.")
final class StatusCommand implements Callable<Integer> {
    private static final List<String> SOURCE_KEYS = List.of("id", "name", "status", "error");
    private static final List<String> DESTINATION_KEYS =
            List.of("id", "name", "status", "backlog", "deadLetters", "lastDelivery", "error");

    private static final List<String> DECODER_KEYS = List.of("format", "status", "backlog", "error");

    @Mixin
    private HubOptions hub = new HubOptions();

    @Option(names = "--json", description = "Print the hub's whole reply as JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        JsonNode status = hub.connect().get("/api/status", "destinations");
        PrintWriter out = hub.commandLine().getOut();
        if (json) {
            out.println(Printable.escape(status.toString()));
            return 0;
        }
        Layout layout = new Layout(out);
        for (String part : List.of("host", "broker", "historian")) {
            layout.section(part, status.path(part));
        }
        layout.list("Sources", status.path("sources"), SOURCE_KEYS);
        layout.list("Destinations", status.path("destinations"), DESTINATION_KEYS);
        if (!status.path("decoders").isEmpty()) {
            layout.list("Decoders", status.path("decoders"), DECODER_KEYS);
        }
        ArrayNode warnings = JsonNodeFactory.instance.arrayNode();
        for (String part : List.of("sources", "destinations")) {
            for (JsonNode record : status.path(part)) {
                record.path("warnings")
                        .forEach(text -> warnings.add(record.path("id").asText() + ": " + text.asText()));
            }
        }
        layout.section("warnings", warnings);
        return 0;
    }
}
