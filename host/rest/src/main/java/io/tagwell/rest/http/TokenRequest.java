package io.tagwell.rest.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.jetty.util.UrlEncoded;
import org.jspecify.annotations.Nullable;

/**
 * A request for an access token, with its credentials in a Basic header, a form or JSON.
 *
 * @param readings what the credentials may be, to try in turn
 */
public record TokenRequest(String grantType, List<Credentials> readings) {
    public static final String CLIENT_CREDENTIALS = "client_credentials";

    private static final int MAX_BYTES = 16 << 10;
    private static final Pattern BASIC = Pattern.compile("(?i)Basic +(\\S+)");

    /** An API client's. */
    public record Credentials(String id, String secret) {
        @Override
        public String toString() {
            return id;
        }
    }

    /** @throws IllegalArgumentException with a message that quotes nothing of the request */
    public static TokenRequest read(@Nullable String authorization, InputStream in) throws IOException {
        byte[] bytes = in.readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new IllegalArgumentException("The body is past the limit of 16 KiB.");
        }
        JsonNode body = parameters(new String(bytes, UTF_8).strip());
        String grantType = body.path("grant_type").asText(CLIENT_CREDENTIALS);
        Matcher basic = BASIC.matcher(Objects.toString(authorization, ""));
        if (basic.matches()) {
            return new TokenRequest(grantType, fromBasic(basic.group(1)));
        }
        // The short names are those of the reply that made the client.
        String id = body.path("client_id").asText(body.path("id").asText(""));
        String secret = body.path("client_secret").asText(body.path("secret").asText(""));
        if (id.isEmpty()) {
            throw new IllegalArgumentException("Give client_id and client_secret, or a Basic Authorization header.");
        }
        return new TokenRequest(grantType, List.of(new Credentials(id, secret)));
    }

    /** The content type is no guide: curl calls every body a form. */
    private static JsonNode parameters(String text) {
        try {
            if (text.startsWith("{")) {
                return Json.MAPPER.readTree(text);
            }
            ObjectNode form = Json.object();
            UrlEncoded.decodeQuery(text).forEach((name, values) -> form.put(name, values.get(0)));
            return form;
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new IllegalArgumentException("The body is neither a percent-encoded form nor JSON.");
        }
    }

    /** OAuth has both parts form-encoded first. Most HTTP clients send them as they are. */
    private static List<Credentials> fromBasic(String base64) {
        String[] parts;
        try {
            parts = new String(Base64.getDecoder().decode(base64), UTF_8).split(":", 2);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("The Basic Authorization header is not Base64.");
        }
        Credentials plain = new Credentials(parts[0], parts.length > 1 ? parts[1] : "");
        try {
            return Stream.of(
                            plain,
                            new Credentials(
                                    URLDecoder.decode(plain.id(), UTF_8), URLDecoder.decode(plain.secret(), UTF_8)))
                    .distinct()
                    .toList();
        } catch (IllegalArgumentException notEncoded) {
            return List.of(plain);
        }
    }
}
