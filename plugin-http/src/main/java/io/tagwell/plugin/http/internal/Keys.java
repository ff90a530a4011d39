package io.tagwell.plugin.http.internal;

import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Spelled;
import io.tagwell.api.settings.Template;
import io.tagwell.http.OAuthSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The destination's settings. */
final class Keys {
    enum Method implements Spelled {
        POST,
        PUT,
        PATCH;

        @Override
        public List<String> spellings() {
            return List.of(name());
        }
    }

    enum BodyFormat {
        JSON,
        JSON_LINES,
        INFLUX_LINE_PROTOCOL
    }

    enum BatchMode {
        SINGLE_REQUEST,
        PER_ROW
    }

    static final Setting<String> BASE_URL = Setting.text("BaseUrl")
            .required()
            .address()
            .help("An http:// or https:// address, with any path and query.");
    static final Setting<Duration> REQUEST_TIMEOUT = Setting.duration(
                    "RequestTimeout", Duration.ofMillis(100), Duration.ofMinutes(10))
            .advanced()
            .withDefault(Duration.ofSeconds(30))
            .help("How long the server may be silent.");
    static final Setting<Integer> MAX_ATTEMPTS = Setting.integer("MaxAttempts", 1, 100)
            .advanced()
            .withDefault(3)
            .help("After this many failures of one request the status is ConnectionFault. Rows are never given up.");
    static final Setting<Duration> INITIAL_BACKOFF = Setting.duration(
                    "InitialBackoff", Duration.ZERO, Duration.ofSeconds(30))
            .advanced()
            .withDefault(Duration.ofSeconds(1))
            .help("The wait after the first failure. It doubles, up to 30 s.");
    static final Setting<Map<String, String>> HEADERS =
            Setting.textMap("Headers").advanced().secret().help("Headers to add, such as an API key.");
    static final Setting<Boolean> GZIP = Setting.flag("Gzip", false).advanced().help("Compresses request bodies.");

    static final Setting<String> USERNAME = Setting.text("Username").help("For Basic authentication.");
    static final Setting<String> PASSWORD = Setting.text("Password").secret().help("That user's password.");
    static final Setting<String> BEARER_TOKEN = Setting.text("BearerToken")
            .secret()
            .help("A fixed bearer token. InfluxDB 2 wants the header Authorization: Token … instead.");
    static final Setting<Boolean> IGNORE_SSL_ERRORS = Setting.flag("IgnoreSslErrors", false)
            .advanced()
            .address()
            .help("Skips verification of the server, and the status warns of it. Prefer CaCertificate.");

    static final Setting<Template> PATH = Setting.template("Path", Escaping.URL_PATH, "")
            .help("Added to BaseUrl. It may have a query, and tokens, whose values are percent-encoded.");
    static final Setting<Method> METHOD =
            Setting.choice("Method", Method.class).withDefault(Method.POST).help("The request's method.");
    static final Setting<BodyFormat> BODY_FORMAT = Setting.choice("BodyFormat", BodyFormat.class)
            .withDefault(BodyFormat.JSON)
            .help("How rows are written.");
    static final Setting<BatchMode> BATCH_MODE = Setting.choice("BatchMode", BatchMode.class)
            .withDefault(BatchMode.SINGLE_REQUEST)
            .help("One request for each path of a batch (in Json, an array), or one for each row.");
    /** Not escaped by the host: the whole of it is, once resolved. */
    static final Setting<Template> MEASUREMENT = Setting.identityTemplate("Measurement", Escaping.NONE)
            .advanced()
            .help("For line protocol. By default the topic, or the instance's URI.");

    static final Setting<Map<String, String>> TAGS =
            Setting.textMap("Tags").advanced().help("For line protocol: fixed tags.");
    static final Setting<List<String>> TAG_COLUMNS =
            Setting.textList("TagColumns").advanced().help("For line protocol: the columns to write as tags.");

    static final List<Setting<?>> DESTINATION = List.of(
            BASE_URL,
            REQUEST_TIMEOUT,
            MAX_ATTEMPTS,
            INITIAL_BACKOFF,
            HEADERS,
            GZIP,
            USERNAME,
            PASSWORD,
            BEARER_TOKEN,
            OAuthSettings.TOKEN_URL,
            OAuthSettings.CLIENT_ID,
            OAuthSettings.CLIENT_SECRET,
            OAuthSettings.SCOPE,
            OAuthSettings.CLIENT_AUTHENTICATION,
            BrokerSettings.CA_CERTIFICATE,
            BrokerSettings.CLIENT_CERTIFICATE,
            BrokerSettings.CLIENT_KEY,
            BrokerSettings.CLIENT_KEY_PASSWORD,
            IGNORE_SSL_ERRORS);
    static final List<Setting<?>> SUBSCRIPTION =
            List.of(PATH, METHOD, BODY_FORMAT, BATCH_MODE, HEADERS, MEASUREMENT, TAGS, TAG_COLUMNS);

    private Keys() {}
}
