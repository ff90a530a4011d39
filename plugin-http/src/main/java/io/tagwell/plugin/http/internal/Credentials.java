package io.tagwell.plugin.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.AccessTokens;
import io.tagwell.http.OAuthSettings;
import io.tagwell.http.Transport;
import java.util.Base64;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code Authorization} header: fixed, or an OAuth token that is fetched and renewed. */
final class Credentials {
    private final Settings settings;
    private final @Nullable AccessTokens tokens;

    Credentials(Settings settings, Transport transport) {
        this.settings = settings;
        tokens = settings.given(OAuthSettings.TOKEN_URL).isPresent()
                ? new AccessTokens(OAuthSettings.grant(settings), transport)
                : null;
    }

    Optional<String> header() throws UnavailableException, SetupException {
        if (tokens != null) {
            return Optional.of("Bearer " + tokens.current());
        }
        return settings.given(Keys.BEARER_TOKEN)
                .map(fixed -> "Bearer " + fixed.strip())
                .or(() -> settings.given(Keys.USERNAME)
                        .map(user -> basic(user, settings.find(Keys.PASSWORD).orElse(""))));
    }

    /** The server has refused the header. True if the next one will be another. */
    boolean discardToken() {
        return tokens != null && tokens.discard();
    }

    private static String basic(String user, String password) {
        return "Basic " + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8));
    }
}
