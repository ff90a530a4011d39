package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.tagwell.launcher.text.Causes;
import io.tagwell.launcher.text.Printable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges JSON with a hub. A route may end with a {@link Query}. Every failure is an exception whose message is one
 * clear line.
 */
final class RestClient {
    private static final int CONNECT_TIMEOUT_MILLIS = 5_000;
    private static final int READ_TIMEOUT_MILLIS = 120_000;
    private static final int CHUNK_BYTES = 1 << 16;
    private static final Pattern ADDRESS = Pattern.compile("(?i)https?://[^/?#@\\s]+(/[^?#\\s]*)?");
    private static final Pattern TOKEN = Pattern.compile("\\p{Graph}+");

    // A value may be a whole message, which in base64 is longer than Jackson allows by default.
    private final ObjectMapper json = new ObjectMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());
    private final String address;
    private final String token;

    RestClient(String address, String token) throws IOException {
        this.address = address.strip().replaceFirst("(/api)?/*$", "");
        this.token = token.replace("\uFEFF", "").strip();
        if (!ADDRESS.matcher(this.address).matches()) {
            throw notAnAddress();
        }
        if (!TOKEN.matcher(this.token).matches()) {
            throw new IOException("The token must be one word of ASCII characters.");
        }
    }

    /** The reply, which must have a list under {@code expectedList}. */
    JsonNode get(String route, String expectedList) throws IOException {
        return call("GET", route, null, reply -> reply.path(expectedList).isArray());
    }

    /** The reply, which must have a value under {@code expectedKey}. */
    JsonNode post(String route, JsonNode request, String expectedKey) throws IOException {
        return call("POST", route, request, reply -> reply.hasNonNull(expectedKey));
    }

    void delete(String collection, String id) throws IOException {
        call("DELETE", item(collection, id), null, JsonNode::isMissingNode);
    }

    void put(String collection, String id, JsonNode request) throws IOException {
        call("PUT", item(collection, id), request, JsonNode::isObject);
    }

    static String item(String collection, String id) {
        return collection + "/" + URLEncoder.encode(id, UTF_8).replace("+", "%20");
    }

    /** The body of a reply that must have this media type, as it comes. */
    InputStream download(String route, String mediaType) throws IOException {
        HttpURLConnection connection = send("GET", route, unsent -> {}, mediaType);
        if (!mediaType.equals(connection.getContentType())) {
            throw notAHub(connection.getResponseCode());
        }
        return connection.getInputStream();
    }

    /** As {@link #download}, however long the hub takes. */
    InputStream table(String route, String mediaType, Consumer<String> warnings) throws IOException {
        HttpURLConnection connection = send("GET", route, unsent -> unsent.setReadTimeout(0), mediaType);
        if (!String.valueOf(connection.getContentType()).startsWith(mediaType)) {
            throw notAHub(connection.getResponseCode());
        }
        Optional.ofNullable(connection.getHeaderField("Tagwell-Warning"))
                .map(Printable::escape)
                .ifPresent(warnings);
        return connection.getInputStream();
    }

    /** Posts a body of any size, and waits however long the hub takes. */
    JsonNode upload(String route, InputStream content, String expectedKey) throws IOException {
        Sender streamed = connection -> {
            connection.setReadTimeout(0);
            connection.setDoOutput(true);
            connection.setChunkedStreamingMode(CHUNK_BYTES);
            connection.setRequestProperty("Content-Type", "application/octet-stream");
            // Not closed on a failure: that would end the body, and half a file would pass for a whole one.
            OutputStream body = connection.getOutputStream();
            content.transferTo(body);
            body.close();
        };
        return reply(send("POST", route, streamed, "application/json"), reply -> reply.hasNonNull(expectedKey));
    }

    /** Does what a request needs beyond its line and headers. */
    private interface Sender {
        void send(HttpURLConnection connection) throws IOException;
    }

    private JsonNode call(String verb, String route, @Nullable JsonNode request, Predicate<JsonNode> expected)
            throws IOException {
        Sender asJson = connection -> {
            if (request != null) {
                connection.setDoOutput(true);
                connection.setRequestProperty("Content-Type", "application/json");
                json.writeValue(connection.getOutputStream(), request);
            }
        };
        return reply(send(verb, route, asJson, "application/json"), expected);
    }

    private JsonNode reply(HttpURLConnection connection, Predicate<JsonNode> expected) throws IOException {
        JsonNode body;
        try {
            body = read(connection.getInputStream());
        } catch (IOException e) {
            throw noAnswer(e);
        }
        if (!expected.test(body)) {
            throw notAHub(connection.getResponseCode());
        }
        return body;
    }

    /** Returns only for a status of success. */
    private HttpURLConnection send(String verb, String route, Sender sender, String accepted) throws IOException {
        int status;
        JsonNode problem;
        try {
            HttpURLConnection connection = open(route);
            connection.setRequestMethod(verb);
            connection.setRequestProperty("Accept", accepted);
            sender.send(connection);
            status = connection.getResponseCode();
            if (status / 100 == 2) {
                return connection;
            }
            problem = read(connection.getErrorStream());
        } catch (IllegalArgumentException e) {
            throw notAnAddress();
        } catch (ConnectException e) {
            throw new IOException("No hub is running at " + address + ".", e);
        } catch (UnknownHostException e) {
            throw new IOException("The host in " + address + " is not known.", e);
        } catch (IOException e) {
            throw noAnswer(e);
        }
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
            throw new IOException("The hub at " + address + " refused the token.");
        }
        throw problem.hasNonNull("detail")
                ? new IOException(problem.path("detail").asText())
                : notAHub(status);
    }

    private IOException noAnswer(IOException cause) {
        return new IOException("The hub at " + address + " did not answer: " + Causes.of(cause), cause);
    }

    private IOException notAHub(int status) {
        return new IOException(address + " did not answer as a running hub does (HTTP " + status + ").");
    }

    private HttpURLConnection open(String route) throws IOException {
        URI uri = URI.create(address + route);
        HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection();
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(CONNECT_TIMEOUT_MILLIS);
        connection.setReadTimeout(READ_TIMEOUT_MILLIS);
        connection.setRequestProperty("Authorization", "Bearer " + token);
        return connection;
    }

    private JsonNode read(@Nullable InputStream body) throws IOException {
        try (body) {
            return body == null ? MissingNode.getInstance() : json.readTree(body);
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }

    private IOException notAnAddress() {
        return new IOException("The hub's address must look like http://127.0.0.1:4571.");
    }
}
