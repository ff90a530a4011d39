package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks the hub how far an import has come, and prints a line for each phase and each tenth of the work. */
final class ImportProgress {
    private static final long INTERVAL_MILLIS = 500;

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private final RestClient client;
    private final @Nullable String topic;
    private final long fileBytes;
    private final PrintWriter err;
    private String shown = "";

    /** @param fileBytes 0 for a pipe */
    ImportProgress(RestClient client, @Nullable String topic, long fileBytes, PrintWriter err) {
        this.client = client;
        this.topic = topic;
        this.fileBytes = fileBytes;
        this.err = err;
    }

    void start() {
        var unused = timer.scheduleWithFixedDelay(this::ask, INTERVAL_MILLIS, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
    }

    synchronized void stop() {
        timer.shutdownNow();
    }

    private void ask() {
        try {
            client.get(ImportCommand.ROUTE, "imports")
                    .path("imports")
                    .valueStream()
                    .filter(each -> Objects.equals(each.path("topic").textValue(), topic))
                    .findFirst()
                    .map(this::describe)
                    .ifPresent(this::show);
        } catch (IOException e) {
            // The import's own request tells if the hub has gone.
        }
    }

    private String describe(JsonNode running) {
        String phase = running.path("phase").asText();
        return switch (phase) {
            case "receiving" ->
                fileBytes == 0
                        ? "Sending"
                        : "Sending: " + tenths(100 * running.path("bytes").asLong() / fileBytes);
            case "waiting" -> "Waiting for another import";
            case "checking" -> "Checking: " + tenths(running.path("percent").asInt());
            case "reading" -> "Reading: " + tenths(running.path("percent").asInt());
            case "committing" -> "Writing to history";
            default -> Printable.escape(phase);
        };
    }

    private static String tenths(long percent) {
        return Math.min(100, percent / 10 * 10) + " %";
    }

    private synchronized void show(String line) {
        if (!timer.isShutdown() && !line.equals(shown)) {
            err.println(line);
            shown = line;
        }
    }
}
