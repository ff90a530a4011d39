package io.tagwell.benchmarks.peers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Json;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A peer's process and folder, which both go when it is closed, and its HTTP port. */
final class Server implements Closeable {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Path folder;
    private final int port;
    private final Process process;

    /** Returns once a GET of {@code readyRoute} succeeds. */
    Server(Path folder, int port, String readyRoute, List<String> command) throws IOException {
        this.folder = folder;
        this.port = port;
        Path log = folder.resolve("console.log");
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            await().atMost(Duration.ofMinutes(2))
                    .failFast(() -> !process.isAlive())
                    .ignoreExceptions()
                    .until(() -> send(request(readyRoute)) != null);
        } catch (RuntimeException e) {
            String said = Files.readString(log);
            close();
            throw new IOException(command.get(0) + " did not start:\n" + said, e);
        }
    }

    static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    long pid() {
        return process.pid();
    }

    JsonNode get(String route) throws IOException, InterruptedException {
        return Json.parse(send(request(route)));
    }

    String header(String route, String name) throws IOException, InterruptedException {
        return http.send(request(route).build(), HttpResponse.BodyHandlers.discarding())
                .headers()
                .firstValue(name)
                .orElseThrow();
    }

    String post(String route, String body) throws IOException, InterruptedException {
        return send(request(route).POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private HttpRequest.Builder request(String route) {
        return HttpRequest.newBuilder(URI.create(url() + route)).timeout(Duration.ofMinutes(5));
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        if (reply.statusCode() / 100 != 2) {
            throw new IOException(reply.uri() + " gave " + reply.statusCode() + ": " + reply.body());
        }
        return reply.body();
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
