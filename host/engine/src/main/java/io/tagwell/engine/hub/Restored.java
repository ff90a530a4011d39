package io.tagwell.engine.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.FileStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * A backup's manifest. A home that has it was restored, and has not been resumed. See docs/formats/backup.md.
 *
 * @param historyPath where in the home the backup has history's files
 * @param lacksHistory whether history's database could not be read
 * @param decodedThrough for each format whose decoder stood still, the sequence that it goes on after
 * @param notes for the operator: what the backup does not hold, or a restore leaves to do
 */
public record Restored(
        Instant taken,
        String hubName,
        String historyPath,
        boolean lacksHistory,
        Map<String, Long> decodedThrough,
        List<String> notes) {
    static final String FILE = "restored.json";
    static final String HOLD = "This hub was restored from a backup. Its sources and destinations stay stopped until"
            + " tagwell resume, or POST /api/resume.";

    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    static Optional<Restored> find(Disk disk, Path data) throws IOException {
        Path file = data.resolve(FILE);
        if (!disk.exists(file)) {
            return Optional.empty();
        }
        try (InputStream in = new FileStream(disk.read(file), Long.MAX_VALUE)) {
            JsonNode stored = JSON.readTree(in);
            if (stored.path("version").asInt() != VERSION) {
                throw new IOException("it does not have version " + VERSION);
            }
            return Optional.of(new Restored(
                    Instant.parse(stored.path("taken").asText()),
                    stored.path("hubName").asText(),
                    stored.path("historyPath").asText(),
                    stored.path("lacksHistory").asBoolean(),
                    stored.path("decodedThrough")
                            .propertyStream()
                            .collect(Collectors.toMap(
                                    Map.Entry::getKey,
                                    format -> format.getValue().asLong())),
                    stored.path("notes").valueStream().map(JsonNode::asText).toList()));
        } catch (IOException | DateTimeParseException e) {
            throw new IOException(file + " cannot be read, so restore the backup again: " + e.getMessage(), e);
        }
    }

    static void clear(Disk disk, Path data) throws IOException {
        disk.delete(data.resolve(FILE));
        disk.syncFolder(data);
    }

    byte[] encode() throws IOException {
        ObjectNode stored = JSON.createObjectNode()
                .put("version", VERSION)
                .put("taken", taken.toString())
                .put("hubName", hubName)
                .put("historyPath", historyPath)
                .put("lacksHistory", lacksHistory);
        decodedThrough.forEach(stored.putObject("decodedThrough")::put);
        notes.forEach(stored.putArray("notes")::add);
        return JSON.writerWithDefaultPrettyPrinter().writeValueAsBytes(stored);
    }

    /** The settings may still name the folder of the hub that was backed up, which that hub may be using. */
    void requireHistoryAt(Disk disk, Path home, Path configured) throws IOException {
        Path restored = home.resolve(historyPath);
        if (!restored.normalize().equals(configured.normalize()) && disk.exists(restored)) {
            throw new IOException("The restored history is in " + restored + ", but Historian:Path names " + configured
                    + ". Remove that setting, or move the folder to an unused place and name that.");
        }
    }
}
