package io.tagwell.plugin.http.internal;

import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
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
        Optional<Url> base = validation.url(Keys.BASE_URL);
        validation.checkCredentials();
        validation.checkHeaders("", setup.settings());
        base.ifPresent(validation::checkTls);
        for (Subscription subscription : setup.subscriptions()) {
            String path = "Subscriptions:" + subscription.name() + ":";
            validation.checkHeaders(path, subscription.settings());
            base.ifPresent(url -> validation.checkRoute(path, url, subscription));
        }
    }

    static boolean isHeaderValue(String text) {
        return HEADER_VALUE.matcher(text).matches();
    }

    private Optional<Url> url(Setting<String> key) {
        try {
            return Keys.given(settings, key).map(Url::parse);
        } catch (IllegalArgumentException e) {
            problems.error(key.key(), String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }

    private boolean has(Setting<String> key) {
        return Keys.given(settings, key).isPresent();
    }

    private long waysToSignIn() {
        return Stream.of(Keys.USERNAME, Keys.BEARER_TOKEN, Keys.TOKEN_URL)
                .filter(this::has)
                .count();
    }

    private void checkCredentials() {
        url(Keys.TOKEN_URL);
        if (waysToSignIn() > 1) {
            problems.error(
                    has(Keys.TOKEN_URL) ? "TokenUrl" : "BearerToken",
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
        List<Setting<String>> oauth = List.of(Keys.TOKEN_URL, Keys.CLIENT_ID, Keys.CLIENT_SECRET);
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

    private void checkTls(Url base) {
        if (settings.get(Keys.IGNORE_SSL_ERRORS)) {
            problems.warning(
                    "IgnoreSslErrors",
                    "The server's certificate is not verified, so anyone on the way can read and change the traffic");
        }
        boolean anyEncrypted = base.isEncrypted()
                || settings.find(Keys.TOKEN_URL)
                        .orElse("")
                        .strip()
                        .toLowerCase(Locale.ROOT)
                        .startsWith("https:");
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
