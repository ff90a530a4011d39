package io.tagwell.it.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Calls a hub's REST API as its administrator. A path starts with a slash and may have a query. */
public final class Rest {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final String url;
    private final Supplier<String> token;

    Rest(String url, Supplier<String> token) {
        this.url = url;
        this.token = token;
    }

    /** Encodes a value for a query. */
    public static String encode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }

    /** The body of a reply that must be 200. */
    public JsonNode get(String path) {
        return call("GET", path).expect(200).json();
    }

    public Reply call(String method, String path) {
        return send(request(path).method(method, HttpRequest.BodyPublishers.noBody()));
    }

    public Reply call(String method, String path, String json) {
        return call(method, path, "application/json", json.getBytes(UTF_8));
    }

    public Reply call(String method, String path, String contentType, byte[] body) {
        return send(request(path)
                .header("Content-Type", contentType)
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    /** Returns once the hub has stored the message. */
    public void publish(String topic, String payload) {
        call("POST", "/api/publish?topic=" + encode(topic), payload).expect(204);
    }

    /** Every sample of a series, across pages. None if the series is unknown. */
    public List<JsonNode> history(String topic, String field) {
        String path = "/api/history?topic=" + encode(topic) + "&field=" + encode(field);
        List<JsonNode> samples = new ArrayList<>();
        Reply first = call("GET", path);
        if (first.status() == 404) {
            return samples;
        }
        JsonNode page = first.expect(200).json();
        page.path("samples").forEach(samples::add);
        while (page.hasNonNull("next")) {
            page = get(path + "&from=" + encode(page.path("next").asText()));
            page.path("samples").forEach(samples::add);
        }
        return samples;
    }

    /** The source or destination with this id in {@code /api/status}, or a missing node. */
    public JsonNode status(String id) {
        JsonNode status = get("/api/status");
        return Stream.of("sources", "destinations")
                .flatMap(list -> status.path(list).valueStream())
                .filter(entry -> entry.path("id").asText().equals(id))
                .findFirst()
                .orElse(com.fasterxml.jackson.databind.node.MissingNode.getInstance());
    }

    /** A request with the token, for {@link #send}. */
    public HttpRequest.Builder request(String path) {
        return anonymous(path).header("Authorization", "Bearer " + token.get());
    }

    /** A request without a token, for {@link #send}. */
    public HttpRequest.Builder anonymous(String path) {
        return HttpRequest.newBuilder(URI.create(url + path)).timeout(Duration.ofMinutes(1));
    }

    /** @throws UncheckedIOException if the hub is not there */
    public Reply send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            return new Reply(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("Interrupted", e);
        }
    }
}
