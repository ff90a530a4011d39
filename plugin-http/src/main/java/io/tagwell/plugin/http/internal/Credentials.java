package io.tagwell.plugin.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.Reply;
import io.tagwell.http.Transport;
import io.tagwell.http.Url;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code Authorization} header: fixed, or an OAuth token that is fetched and renewed. One thread at a time. */
final class Credentials {
    private static final Duration ASSUMED_LIFE = Duration.ofMinutes(5);

    private final Settings settings;
    private final Transport transport;
    private @Nullable String token;
    private long renewAtNanos;

    Credentials(Settings settings, Transport transport) {
        this.settings = settings;
        this.transport = transport;
    }

    Optional<String> header() throws UnavailableException, SetupException {
        Optional<String> tokenUrl = Keys.given(settings, Keys.TOKEN_URL);
        if (tokenUrl.isPresent()) {
            if (token == null || System.nanoTime() - renewAtNanos >= 0) {
                fetchToken(Url.parse(tokenUrl.get()));
            }
            return Optional.of("Bearer " + token);
        }
        return Keys.given(settings, Keys.BEARER_TOKEN)
                .map(fixed -> "Bearer " + fixed.strip())
                .or(() -> Keys.given(settings, Keys.USERNAME)
                        .map(user -> basic(user, settings.find(Keys.PASSWORD).orElse(""))));
    }

    /** The server has refused the header. True if the next one will be another. */
    boolean discardToken() {
        boolean had = token != null;
        token = null;
        return had;
    }

    private void fetchToken(Url url) throws UnavailableException, SetupException {
        String id = encode(settings.get(Keys.CLIENT_ID));
        String secret = encode(settings.get(Keys.CLIENT_SECRET));
        String form = "grant_type=client_credentials"
                + Keys.given(settings, Keys.SCOPE)
                        .map(scope -> "&scope=" + encode(scope))
                        .orElse("");
        Map<String, String> headers = new HashMap<>(
                Map.of("Content-Type", "application/x-www-form-urlencoded", "Accept", "application/json"));
        if (settings.get(Keys.CLIENT_AUTHENTICATION) == Keys.ClientAuthentication.BASIC) {
            headers.put("Authorization", basic(id, secret));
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
        token = fields.get("access_token");
        if (token == null || !Validation.isHeaderValue(token)) {
            token = null;
            throw new SetupException(url + " answered without an access_token. Is it the token endpoint?");
        }
        String seconds = fields.getOrDefault("expires_in", "");
        Duration life = seconds.matches("\\d{1,9}") ? Duration.ofSeconds(Long.parseLong(seconds)) : ASSUMED_LIFE;
        renewAtNanos = asked + life.toNanos() / 10 * 9;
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

    private static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
