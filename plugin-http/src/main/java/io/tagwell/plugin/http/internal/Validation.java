package io.tagwell.plugin.http.internal;

import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.http.OAuthSettings;
import io.tagwell.http.Url;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the declarations of the settings cannot check. */
final class Validation {
    private static final Pattern HEADER_NAME = Pattern.compile("[!#$%&'*+.^_`|~0-9A-Za-z-]+");
    private static final Pattern HEADER_VALUE = Pattern.compile("[\\t\\x20-\\x7E]*");
    private static final Pattern CREDENTIAL_HEADER = Pattern.compile("(?i)auth|key|token|secret|cookie");
    private static final Set<String> CLIENT_OWNED_HEADERS =
            Set.of("content-length", "transfer-encoding", "content-encoding", "connection");

    private final Settings settings;
    private final Problems problems;

    private Validation(Settings settings, Problems problems) {
        this.settings = settings;
        this.problems = problems;
    }

    static void run(DestinationSetup setup, Problems problems) {
        Validation validation = new Validation(setup.settings(), problems);
        Optional<Url> base = setup.settings()
                .given(Keys.BASE_URL)
                .flatMap(text -> problems.parsed("BaseUrl", () -> Url.parse(text)));
        Optional<Url> token = OAuthSettings.checkTokenUrl(setup.settings(), problems);
        validation.checkCredentials();
        validation.checkHeaders("", setup.settings());
        base.ifPresent(url -> validation.checkTls(url, token));
        if (base.filter(Url::isExposed).isPresent() && validation.sendsCredentials(setup)) {
            problems.warning("BaseUrl", "The credentials cross the network unencrypted. Write https://.");
        }
        for (Subscription subscription : setup.subscriptions()) {
            String path = "Subscriptions:" + subscription.name() + ":";
            validation.checkHeaders(path, subscription.settings());
            base.ifPresent(url -> validation.checkRoute(path, url, subscription));
        }
    }

    static boolean isHeaderValue(String text) {
        return HEADER_VALUE.matcher(text).matches();
    }

    private boolean has(Setting<String> key) {
        return settings.given(key).isPresent();
    }

    private long waysToSignIn() {
        return Stream.of(Keys.USERNAME, Keys.BEARER_TOKEN, OAuthSettings.TOKEN_URL)
                .filter(this::has)
                .count();
    }

    private boolean sendsCredentials(DestinationSetup setup) {
        return waysToSignIn() > 0
                || Stream.concat(
                                Stream.of(settings),
                                setup.subscriptions().stream().map(Subscription::settings))
                        .flatMap(owner -> owner.get(Keys.HEADERS).keySet().stream())
                        .anyMatch(CREDENTIAL_HEADER.asPredicate());
    }

    private void checkCredentials() {

        if (waysToSignIn() > 1) {
            problems.error(
                    has(OAuthSettings.TOKEN_URL) ? "TokenUrl" : "BearerToken",
                    "Give only one of Username, BearerToken and TokenUrl");
        }
        if (has(Keys.PASSWORD) && !has(Keys.USERNAME)) {
            problems.error("Username", "Required with Password");
        }
        if (settings.find(Keys.USERNAME).orElse("").contains(":")) {
            problems.error("Username", "Basic authentication takes no colon in a user name");
        }
        if (!isHeaderValue(settings.find(Keys.BEARER_TOKEN).orElse("").strip())) {
            problems.error("BearerToken", "A token is one line of ASCII");
        }
        List<Setting<String>> oauth = OAuthSettings.REQUIRED;
        if (oauth.stream().anyMatch(this::has)) {
            oauth.stream()
                    .filter(key -> !has(key))
                    .forEach(key -> problems.error(key.key(), "Required for OAuth client credentials"));
        }
    }

    private void checkHeaders(String path, Settings owner) {
        owner.get(Keys.HEADERS).forEach((name, value) -> {
            String at = path + "Headers:" + name;
            if (!HEADER_NAME.matcher(name).matches() || !isHeaderValue(value)) {
                problems.error(at, "A header is a name without spaces, and one line of ASCII");
            } else if (CLIENT_OWNED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                problems.error(at, "The destination sets this header itself");
            } else if (name.equalsIgnoreCase("Authorization") && waysToSignIn() > 0) {
                problems.error(at, "Username, BearerToken and TokenUrl set this header: give one or the other");
            }
        });
    }

    private void checkTls(Url base, Optional<Url> token) {
        if (settings.get(Keys.IGNORE_SSL_ERRORS)) {
            problems.warning(
                    "IgnoreSslErrors",
                    "The server's certificate is not verified, so anyone on the way can read and change the traffic");
        }
        boolean anyEncrypted =
                base.isEncrypted() || token.filter(Url::isEncrypted).isPresent();
        if (!anyEncrypted && (has(BrokerSettings.CA_CERTIFICATE) || has(BrokerSettings.CLIENT_CERTIFICATE))) {
            problems.error("BaseUrl", "Certificates are given, but http:// would send in the clear. Write https://.");
        }
    }

    private void checkRoute(String path, Url base, Subscription subscription) {
        Settings own = subscription.settings();
        Url url;
        try {
            url = base.with(own.find(Keys.PATH).map(Template::literalText).orElse(""));
        } catch (IllegalArgumentException e) {
            problems.error(path + "Path", String.valueOf(e.getMessage()));
            return;
        }
        if (own.get(Keys.BODY_FORMAT) != Keys.BodyFormat.INFLUX_LINE_PROTOCOL) {
            return;
        }
        if (subscription.raw() || subscription.mode() == Mode.TYPE_DESCRIPTION) {
            problems.error(path + "BodyFormat", "Line protocol holds values, not raw payloads or type descriptions");
        }
        Optional<Long> unit = LineProtocol.nanosPerUnit(url);
        if (unit.isEmpty()) {
            problems.error(path + "Path", "The precision must be a second or finer. Leave it out for nanoseconds.");
        } else if (unit.get() > 1000) {
            problems.warning(
                    path + "Path",
                    "Samples within one unit of this precision overwrite each other. Leave it out for nanoseconds.");
        }
        if (!own.get(Keys.TAG_COLUMNS).isEmpty() && !subscription.emitFullRow()) {
            problems.warning(
                    path + "TagColumns",
                    "A row that does not change these columns will lack their tags. Set EmitFullRow.");
        }
    }
}
