package io.tagwell.http;

import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import java.util.List;
import java.util.Optional;

/** The keys of the OAuth client credentials grant. */
public final class OAuthSettings {
    public static final Setting<String> TOKEN_URL = Setting.text("TokenUrl")
            .advanced()
            .address()
            .help("For OAuth client credentials: the token endpoint. Tokens are renewed before they expire.");
    public static final Setting<String> CLIENT_ID =
            Setting.text("ClientId").advanced().help("The OAuth client.");
    public static final Setting<String> CLIENT_SECRET =
            Setting.text("ClientSecret").advanced().secret().help("That client's secret.");
    public static final Setting<String> SCOPE = Setting.text("Scope").advanced().help("The scope to ask for.");
    public static final Setting<ClientAuthentication> CLIENT_AUTHENTICATION = Setting.choice(
                    "ClientAuthentication", ClientAuthentication.class)
            .advanced()
            .withDefault(ClientAuthentication.BASIC)
            .help("Where the token endpoint wants the client's credentials: in a Basic header, or in the request's"
                    + " form.");

    /** A grant needs all of these. */
    public static final List<Setting<String>> REQUIRED = List.of(TOKEN_URL, CLIENT_ID, CLIENT_SECRET);

    private OAuthSettings() {}

    /** Reports what is wrong with the token endpoint's address, and gives it if there is one that can be read. */
    public static Optional<Url> checkTokenUrl(Settings settings, Problems problems) {
        Optional<Url> url =
                settings.given(TOKEN_URL).flatMap(text -> problems.parsed(TOKEN_URL.key(), () -> Url.parse(text)));
        if (url.filter(Url::isExposed).isPresent()) {
            problems.warning(
                    TOKEN_URL.key(),
                    "The client's secret and its tokens cross the network unencrypted. Write https://.");
        }
        return url;
    }

    /** From settings that have all that is {@link #REQUIRED}. */
    public static AccessTokens.Grant grant(Settings settings) {
        return new AccessTokens.Grant(
                Url.parse(settings.get(TOKEN_URL)),
                settings.get(CLIENT_ID),
                settings.get(CLIENT_SECRET),
                settings.given(SCOPE),
                settings.get(CLIENT_AUTHENTICATION));
    }
}
