package io.tagwell.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An OAuth token from the client credentials grant, renewed before it expires. Thread-safe. */
public final class AccessTokens {
    /** Who asks, where, and for what. */
    public record Grant(
            Url endpoint, String clientId, String clientSecret, Optional<String> scope, ClientAuthentication style) {
        @Override
        public String toString() {
            return clientId + " at " + endpoint;
        }
    }

    private static final Duration ASSUMED_LIFE = Duration.ofMinutes(5);
    private static final Pattern TOKEN = Pattern.compile("[\\x20-\\x7E]+");

    private final Grant grant;
    private final Transport transport;
    private @Nullable String token;
    private long renewAtNanos;

    public AccessTokens(Grant grant, Transport transport) {
        this.grant = grant;
        this.transport = transport;
    }

    public synchronized String current() throws UnavailableException, SetupException {
        if (token == null || System.nanoTime() - renewAtNanos >= 0) {
            token = fetch();
        }
        return token;
    }

    /** A server has refused the token. True if there was one, so that the next will be another. */
    public synchronized boolean discard() {
        boolean had = token != null;
        token = null;
        return had;
    }

    private String fetch() throws UnavailableException, SetupException {
        Url url = grant.endpoint();
        String id = encode(grant.clientId());
        String secret = encode(grant.clientSecret());
        String form = "grant_type=client_credentials"
                + grant.scope().map(scope -> "&scope=" + encode(scope)).orElse("");
        Map<String, String> headers = new HashMap<>(
                Map.of("Content-Type", "application/x-www-form-urlencoded", "Accept", "application/json"));
        if (grant.style() == ClientAuthentication.BASIC) {
            headers.put(
                    "Authorization",
                    "Basic " + Base64.getEncoder().encodeToString((id + ":" + secret).getBytes(UTF_8)));
        } else {
            form += "&client_id=" + id + "&client_secret=" + secret;
        }
        long asked = System.nanoTime();
        Reply reply = transport.send("POST", url, headers, form.getBytes(UTF_8));
        if (reply.isPassing()) {
            throw new UnavailableException("No token: " + reply.describe(url));
        }
        if (!reply.isSuccess()) {
            throw new SetupException("No token: " + reply.describe(url));
        }
        Map<String, String> fields = topLevelFields(reply.body());
        String fresh = fields.getOrDefault("access_token", "");
        if (!TOKEN.matcher(fresh).matches()) {
            throw new SetupException(url + " answered without an access_token. Is it the token endpoint?");
        }
        String seconds = fields.getOrDefault("expires_in", "");
        Duration life = seconds.matches("\\d{1,9}") ? Duration.ofSeconds(Long.parseLong(seconds)) : ASSUMED_LIFE;
        renewAtNanos = asked + life.toNanos() / 10 * 9;
        return fresh;
    }

    private static Map<String, String> topLevelFields(String json) {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = new JsonFactory().createParser(json)) {
            parser.nextToken();
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                fields.put(name, parser.getValueAsString());
                parser.skipChildren();
            }
        } catch (IOException notJson) {
            return Map.of();
        }
        fields.values().removeIf(Objects::isNull);
        return fields;
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
