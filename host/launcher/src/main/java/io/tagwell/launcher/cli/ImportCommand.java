package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

@Command(name = "import", description = "Takes a CSV file into history: all of it or nothing.")
final class ImportCommand implements Callable<Integer> {
    static final String ROUTE = "/api/history/import";

    @Mixin
    private HubOptions hub = new HubOptions();

    @Parameters(paramLabel = "FILE", description = "A table with a header, and a time in each row.")
    private Path file = Path.of("");

    @Option(names = "--topic", paramLabel = "TOPIC", description = "Where it goes (default: the file's own topics).")
    private @Nullable String topic;

    @Option(
            names = "--time-zone",
            paramLabel = "ZONE",
            description = "Of times with no offset, such as Europe/Berlin or UTC (default: Ingest:TimeZone).")
    private @Nullable String timeZone;

    @Option(
            names = "--date-format",
            paramLabel = "FORMAT",
            description = "A pattern such as dd/MM/yyyy, or excel for a spreadsheet's counts of days.")
    private @Nullable String dateFormat;

    @Option(names = "--encoding", paramLabel = "NAME", description = "Such as windows-1252 (default: UTF-8).")
    private @Nullable String encoding;

    @Option(names = "--decimal", paramLabel = "MARK", description = "point or comma, if the numbers do not show it.")
    private @Nullable String decimal;

    @Override
    public Integer call() throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder. Import its files one by one.");
        }
        if (decimal != null && !decimal.matches("(?i)point|comma")) {
            throw new ParameterException(hub.commandLine(), "--decimal must be point or comma.");
        }
        RestClient client = hub.connect();
        Query query = new Query()
                .with("topic", topic)
                .with("timeZone", timeZone)
                .with("dateFormat", dateFormat)
                .with("encoding", encoding)
                .with("decimal", decimal);
        try (InputStream content = Files.newInputStream(file)) {
            // A hub that refuses the token does not wait for the body, and its reason would be lost with the socket.
            client.get(ROUTE, "imports");
            ImportProgress progress = new ImportProgress(
                    client, topic, Files.size(file), hub.commandLine().getErr());
            progress.start();
            try {
                print(
                        client.upload(ROUTE + query, content, "added"),
                        hub.commandLine().getOut());
            } finally {
                progress.stop();
            }
        }
        return 0;
    }

    private static void print(JsonNode result, PrintWriter out) {
        JsonNode topics = result.path("topics");
        long samples = result.path("samples").asLong();
        long added = result.path("added").asLong();
        out.println(Printable.escape(String.format(
                Locale.ROOT,
                "Imported %,d samples of %,d series into %s, from %s to %s.",
                added,
                result.path("series").asInt(),
                topics.size() == 1 ? topics.path(0).asText() : topics.size() + " topics",
                result.path("from").asText(),
                result.path("to").asText())));
        if (added < samples) {
            out.println(String.format(
                    Locale.ROOT, "%,d of the file's %,d samples were in history already.", samples - added, samples));
        }
        result.path("notes").forEach(note -> out.println(Printable.escape(note.asText())));
    }
}
