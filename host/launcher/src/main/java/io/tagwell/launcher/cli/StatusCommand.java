package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Shows the state of a running hub, its sources and its destinations.")
final class StatusCommand implements Callable<Integer> {
    private static final List<String> SOURCE_KEYS = List.of("id", "name", "status", "error");
    private static final List<String> DESTINATION_KEYS =
            List.of("id", "name", "status", "backlog", "deadLetters", "lastDelivery", "error");

    @Mixin
    private HubOptions hub = new HubOptions();

    @Option(names = "--json", description = "Print the hub's whole reply as JSON.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        JsonNode status = hub.connect().get("/api/status", Map.of(), "destinations");
        PrintWriter out = hub.commandLine().getOut();
        if (json) {
            out.println(Printable.escape(status.toString()));
            return 0;
        }
        for (String part : List.of("host", "broker", "historian")) {
            if (!status.path(part).isEmpty()) {
                out.println(heading(part));
                List<List<String>> rows = new ArrayList<>();
                status.path(part).properties().stream()
                        .filter(entry -> !entry.getValue().isNull())
                        .forEach(entry -> rows.add(List.of(heading(entry.getKey()), cell(entry.getValue()))));
                printAligned(rows, out);
            }
        }
        printList("Sources", status.path("sources"), SOURCE_KEYS, out);
        printList("Destinations", status.path("destinations"), DESTINATION_KEYS, out);
        return 0;
    }

    static void printList(String title, JsonNode records, List<String> keys, PrintWriter out) {
        out.println(title);
        if (records.isEmpty()) {
            out.println("  none");
            return;
        }
        List<List<String>> rows = new ArrayList<>();
        rows.add(keys.stream().map(StatusCommand::heading).toList());
        records.forEach(record ->
                rows.add(keys.stream().map(key -> cell(record.path(key))).toList()));
        printAligned(rows, out);
    }

    private static void printAligned(List<List<String>> rows, PrintWriter out) {
        Map<Integer, Integer> widths = new HashMap<>();
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths.merge(i, row.get(i).length(), Math::max);
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int i = 0; i < row.size(); i++) {
                line.append("  ").append(row.get(i));
                line.append(" ".repeat(widths.getOrDefault(i, 0) - row.get(i).length()));
            }
            out.println(line.toString().stripTrailing());
        }
    }

    /** {@code deadLetters} becomes "Dead letters". */
    private static String heading(String key) {
        String words =
                Printable.escape(key).replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
        return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    private static String cell(JsonNode value) {
        if (value.isNull() || value.isMissingNode()) {
            return "-";
        }
        return Printable.escape(value.isTextual() ? value.asText() : value.toString());
    }
}
