package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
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
import picocli.CommandLine.ParameterException;

@Command(name = "history", description = "Prints a series in time order, or exports many as CSV, Arrow or Parquet.")
final class HistoryCommand implements Callable<Integer> {
    private static final int PAGE = 10_000;

    @Mixin
    private HubOptions hub = new HubOptions();

    @Mixin
    private ExportOptions export = new ExportOptions();

    @Option(names = "--topic", paramLabel = "TOPIC", description = "The series' topic. A table takes several.")
    private List<String> topics = new ArrayList<>();

    @Option(
            names = "--field",
            paramLabel = "FIELD",
            description = "The series' field (default: value). A table takes several, and by default has all.")
    private List<String> fields = new ArrayList<>();

    @Option(names = "--from", paramLabel = "TIME", description = "The first time, such as 2026-03-01T06:00:00Z.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "The end of the range, which is left out.")
    private @Nullable String to;

    @Option(names = "--limit", paramLabel = "N", description = "Stop after this many samples (default: no limit).")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--all", description = "Include samples that a later one at the same time superseded.")
    private boolean all;

    @Option(names = "--json", description = "Print one JSON document, shaped like the REST reply.")
    private boolean json;

    @Override
    public Integer call() throws IOException {
        if (limit < 1) {
            throw new ParameterException(hub.commandLine(), "--limit must be at least 1.");
        }
        if (topics.isEmpty() && !export.hasFilter()) {
            throw new ParameterException(hub.commandLine(), "Missing required option: '--topic=TOPIC'");
        }
        return export.isAsked() || topics.size() > 1 || fields.size() > 1 ? export() : printPages();
    }

    private int export() throws IOException {
        if (json || limit != Long.MAX_VALUE) {
            throw new ParameterException(hub.commandLine(), "--json and --limit are for one series, not for a table.");
        }
        Query query = new Query().with("from", from).with("to", to).with("all", all ? "true" : null);
        topics.forEach(topic -> query.with("topic", topic));
        fields.forEach(field -> query.with("field", field));
        export.write(hub, query);
        return 0;
    }

    private int printPages() throws IOException {
        RestClient client = hub.connect();
        PrintWriter out = hub.commandLine().getOut();
        long printed = 0;
        JsonNode page = page(client, from, printed);
        if (json) {
            out.print("{\"samples\":[");
        }
        while (true) {
            for (JsonNode sample : page.path("samples")) {
                print(sample, printed++ == 0, out);
            }
            if (out.checkError()) {
                // A closed pipe, as after `| head`, or a full disk.
                return 1;
            }
            JsonNode next = page.path("next");
            if (!next.isTextual() || printed >= limit) {
                if (json) {
                    out.println(
                            "\n],\"next\":" + (next.isTextual() ? Printable.escape(next.toString()) : "null") + "}");
                }
                return 0;
            }
            page = page(client, next.asText(), printed);
            if (next.equals(page.path("next"))) {
                throw new IOException("The hub's pages do not get past " + next.asText() + ".");
            }
        }
    }

    private JsonNode page(RestClient client, @Nullable String start, long printed) throws IOException {
        Query query = new Query()
                .with("topic", topics.get(0))
                .with("field", fields.isEmpty() ? "value" : fields.get(0))
                .with("limit", Long.toString(Math.min(PAGE, limit - printed)))
                .with("from", start)
                .with("to", to)
                .with("all", all ? "true" : null);
        return client.get("/api/history" + query, "samples");
    }

    /** A value is printed as JSON, so the text "1" and the number 1 stay apart. */
    private void print(JsonNode sample, boolean first, PrintWriter out) {
        if (json) {
            out.print((first ? "\n" : ",\n") + Printable.escape(sample.toString()));
        } else {
            out.println(Printable.escape(sample.path("time").asText()) + "\t"
                    + Printable.escape(sample.path("value").toString()) + "\t"
                    + sample.path("quality").asInt());
        }
    }
}
