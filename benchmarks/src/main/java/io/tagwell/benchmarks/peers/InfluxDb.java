package io.tagwell.benchmarks.peers;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Json;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The {@code influxd} on the PATH, version 1.6, with one empty database. */
public final class InfluxDb implements Closeable {
    public static final String DATABASE = "plant";

    private final Path folder;
    private final Server server;

    private InfluxDb(Path folder, Server server) {
        this.folder = folder;
        this.server = server;
    }

    /**
     * Its settings are the defaults, except that an idle cache goes to files after a second, not ten minutes.
     *
     * @param dataSettings lines for the section {@code [data]}
     */
    public static InfluxDb start(Path scratch, String... dataSettings) throws IOException, InterruptedException {
        Path folder = Files.createTempDirectory(scratch, "influxdb");
        int port = Mosquitto.freePort();
        // Debian's build has a name of its own for the first setting.
        Path config = Files.writeString(folder.resolve("influxdb.conf"), """
                reporting-enabled = false
                reporting-disabled = true
                bind-address = "127.0.0.1:%d"
                [meta]
                dir = "%3$s/meta"
                [data]
                dir = "%3$s/data"
                wal-dir = "%3$s/wal"
                cache-snapshot-write-cold-duration = "1s"
                %4$s
                [monitor]
                store-enabled = false
                [http]
                bind-address = "127.0.0.1:%2$d"
                log-enabled = false
                """.formatted(
                        Mosquitto.freePort(), port, folder, String.join("\n", dataSettings)));
        InfluxDb influx = new InfluxDb(
                folder, new Server(folder, port, "/ping", List.of("influxd", "-config", config.toString())));
        try {
            influx.query("CREATE DATABASE " + DATABASE);
            return influx;
        } catch (IOException e) {
            try (influx) {
                throw e;
            }
        }
    }

    public String url() {
        return server.url();
    }

    public String version() throws IOException, InterruptedException {
        return server.header("/ping", "X-Influxdb-Version");
    }

    public long pid() {
        return server.pid();
    }

    /** Takes line protocol, with times in seconds. */
    public void write(String lines) throws IOException, InterruptedException {
        server.post("/write?precision=s&db=" + DATABASE, lines);
    }

    /** The series of the result. */
    public JsonNode query(String influxQl) throws IOException, InterruptedException {
        JsonNode result = Json.parse(server.post("/query?epoch=s&db=" + DATABASE + "&q=" + Server.encode(influxQl), ""))
                .at("/results/0");
        if (result.has("error")) {
            throw new IOException(influxQl + ": " + result.path("error").asText());
        }
        return result.path("series");
    }

    /** The size of its TSM files, once they hold everything. Its index of series and its metadata are left out. */
    public long sealedBytes() throws IOException {
        await().atMost(Duration.ofMinutes(2))
                .ignoreException(UncheckedIOException.class)
                .until(() -> bytesOf(".wal") == 0);
        return bytesOf(".tsm");
    }

    private long bytesOf(String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
