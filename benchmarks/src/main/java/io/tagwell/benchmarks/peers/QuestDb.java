package io.tagwell.benchmarks.peers;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** QuestDB in a child JVM, from this class path. Its one port takes SQL and line protocol. */
public final class QuestDb implements Closeable {
    private final Server server;

    private QuestDb(Server server) {
        this.server = server;
    }

    /** Its settings are the defaults, but for the ports, telemetry and these lines. */
    public static QuestDb start(Path scratch, String... settings) throws IOException {
        Path folder = Files.createTempDirectory(scratch, "questdb");
        int port = Mosquitto.freePort();
        Files.writeString(Files.createDirectory(folder.resolve("conf")).resolve("server.conf"), """
                telemetry.enabled=false
                http.net.bind.to=127.0.0.1:%d
                http.min.enabled=false
                pg.enabled=false
                line.tcp.enabled=false
                line.udp.enabled=false
                config.validation.strict=true
                %s
                """.formatted(
                        port, String.join("\n", settings)));
        return new QuestDb(new Server(
                folder,
                port,
                "/exec?query=select+1",
                List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseParallelGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "io.questdb.ServerMain",
                        "-d",
                        folder.toString())));
    }

    public String url() {
        return server.url();
    }

    public long pid() {
        return server.pid();
    }

    /** From the name of its jar, since the build on Maven Central does not know its own. */
    public String version() {
        return System.getProperty("java.class.path").replaceFirst(".*questdb-([\\d.]+)\\.jar.*", "$1");
    }

    /** Takes line protocol, with times in seconds. A query sees it once the table has caught up with its log. */
    public void write(String lines) throws IOException, InterruptedException {
        server.post("/write?precision=s", lines);
    }

    /** The rows of the result, each a list. */
    public JsonNode query(String sql) throws IOException, InterruptedException {
        JsonNode reply = server.get("/exec?query=" + Server.encode(sql));
        if (reply.has("error")) {
            throw new IOException(sql + ": " + reply.path("error").asText());
        }
        return reply.path("dataset");
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
