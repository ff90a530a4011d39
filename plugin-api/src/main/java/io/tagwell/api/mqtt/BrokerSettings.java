package io.tagwell.api.mqtt;

import io.tagwell.api.TlsMaterial;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Spelled;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * The keys of a broker definition. A plugin that connects to MQTT brokers declares {@link #BROKER} and the rest of
 * {@link #ALL}, with defaults of its own if it likes. The host fills in, from the definition that {@code Broker}
 * names, every key that the record does not give itself.
 */
public final class BrokerSettings {
    /** The value of {@link #BROKER} that names the hub's own broker. */
    public static final String BUILT_IN = "built-in";

    /**
     * The key of a list of connections. Where a plugin declares it as a group list whose members include {@link #BROKER},
     * each entry may name a definition, or be just that name.
     */
    public static final String BROKERS = "Brokers";

    /** An MQTT version. */
    public enum Version implements Spelled {
        V3_1("3.1"),
        V3_1_1("3.1.1"),
        V5("5");

        private final String number;

        Version(String number) {
            this.number = number;
        }

        @Override
        public List<String> spellings() {
            return this == V5 ? List.of("5", "5.0", "MQTT 5", "V500") : List.of(number, "MQTT " + number);
        }
    }

    /** What carries the connection. With {@code UseTls}, the plain ones are encrypted too. */
    public enum Protocol implements Spelled {
        MQTT("Tcp"),
        MQTTS("Tls"),
        WS("WebSocket"),
        WSS("SecureWebSocket");

        private final String alias;

        Protocol(String alias) {
            this.alias = alias;
        }

        @Override
        public List<String> spellings() {
            return List.of(name().toLowerCase(Locale.ROOT), alias);
        }
    }

    /** A TLS version. */
    public enum TlsVersion implements Spelled {
        TLS_1_2("1.2"),
        TLS_1_3("1.3");

        private final String number;

        TlsVersion(String number) {
            this.number = number;
        }

        @Override
        public List<String> spellings() {
            return List.of(number, "TLSv" + number);
        }
    }

    public static final Setting<String> BROKER =
            Setting.text("Broker").address().help("The name of a broker definition, or built-in.");
    public static final Setting<String> HOST =
            Setting.text("Host").address().help("The broker's host name or address, without scheme or port.");
    public static final Setting<Integer> PORT = Setting.integer("Port", 1, 65_535)
            .address()
            .help("By default 1883, 8883 with TLS, 80 for ws and 443 for wss.");
    public static final Setting<Protocol> PROTOCOL = Setting.choice("Protocol", Protocol.class)
            .advanced()
            .withDefault(Protocol.MQTT)
            .address()
            .help("TCP, TLS, WebSocket or secure WebSocket.");
    public static final Setting<String> WEB_SOCKET_PATH = Setting.text("WebSocketPath")
            .advanced()
            .withDefault("/mqtt")
            .address()
            .help("The path, for ws and wss. It may have a query.");
    public static final Setting<Boolean> USE_TLS =
            Setting.flag("UseTls", false).address().help("Encrypts the connection: mqtt becomes mqtts, and ws wss.");
    public static final Setting<TlsVersion> TLS_VERSION = Setting.choice("TlsVersion", TlsVersion.class)
            .advanced()
            .address()
            .help("The one TLS version to use. By default the newest that both sides have.");
    public static final Setting<String> CA_CERTIFICATE = Setting.text("CaCertificate")
            .advanced()
            .administratorOnly()
            .address()
            .multiline()
            .help("An authority to trust besides the system's: PEM text, or a PEM file's path.");
    public static final Setting<String> CLIENT_CERTIFICATE = Setting.text("ClientCertificate")
            .advanced()
            .administratorOnly()
            .address()
            .multiline()
            .help("The certificate chain to present: PEM text, or a PEM file's path.");
    public static final Setting<String> CLIENT_KEY = Setting.text("ClientKey")
            .advanced()
            .administratorOnly()
            .secret()
            .multiline()
            .help("That certificate's private key: PEM text, or a PEM file's path.");
    public static final Setting<String> CLIENT_KEY_PASSWORD =
            Setting.text("ClientKeyPassword").advanced().secret().help("For an encrypted key.");
    public static final Setting<String> USERNAME =
            Setting.text("Username").help("Leave it out to connect anonymously.");
    public static final Setting<String> PASSWORD =
            Setting.text("Password").secret().help("That user's password.");
    public static final Setting<String> CLIENT_ID = Setting.text("ClientId")
            .advanced()
            .help("Unique on that broker, and at most 23 characters under MQTT 3.1. By default made from the ids"
                    + " of the hub and the record.");
    public static final Setting<Version> MQTT_VERSION = Setting.choice("MqttVersion", Version.class)
            .advanced()
            .withDefault(Version.V3_1_1)
            .help("The protocol version.");
    public static final Setting<Boolean> CLEAN_SESSION = Setting.flag("CleanSession", true)
            .advanced()
            .help("If false, the broker keeps the session while the hub is away. Under MQTT 5 the hub asks that it"
                    + " never expires.");
    public static final Setting<Duration> KEEP_ALIVE = Setting.duration(
                    "KeepAlive", Duration.ZERO, Duration.ofSeconds(65_535))
            .advanced()
            .withDefault(Duration.ofSeconds(15))
            .help("How long the connection may be silent before it is tested. It is lost after 1.5 times this much"
                    + " silence. 0s never tests it.");
    public static final Setting<Duration> CONNECT_TIMEOUT = Setting.duration(
                    "ConnectTimeout", Duration.ofSeconds(1), Duration.ofSeconds(50))
            .advanced()
            .withDefault(Duration.ofSeconds(10))
            .help("How long connecting may take, and again subscribing.");

    public static final Setting<String> NOTICE_TOPIC =
            Setting.text("Topic").required().help("Where the message goes.");
    public static final Setting<String> NOTICE_PAYLOAD =
            Setting.text("Payload").withDefault("").multiline().help("Its text.");
    public static final Setting<Qos> NOTICE_QOS =
            Setting.choice("Qos", Qos.class).withDefault(Qos.AT_LEAST_ONCE).help("Its quality of service.");
    public static final Setting<Boolean> NOTICE_RETAIN =
            Setting.flag("Retain", false).help("Whether the broker keeps it for later subscribers.");
    private static final List<Setting<?>> NOTICE = List.of(NOTICE_TOPIC, NOTICE_PAYLOAD, NOTICE_QOS, NOTICE_RETAIN);

    public static final Setting<Settings> BIRTH =
            Setting.group("Birth", NOTICE).advanced().help("Published on each connect.");
    public static final Setting<Settings> WILL =
            Setting.group("Will", NOTICE).advanced().help("Published when the connection ends.");

    /** Every key that a broker definition may have. */
    public static final List<Setting<?>> ALL = List.of(
            HOST,
            PORT,
            PROTOCOL,
            WEB_SOCKET_PATH,
            USE_TLS,
            TLS_VERSION,
            CA_CERTIFICATE,
            CLIENT_CERTIFICATE,
            CLIENT_KEY,
            CLIENT_KEY_PASSWORD,
            USERNAME,
            PASSWORD,
            CLIENT_ID,
            MQTT_VERSION,
            CLEAN_SESSION,
            KEEP_ALIVE,
            CONNECT_TIMEOUT,
            BIRTH,
            WILL);

    private BrokerSettings() {}

    /** What {@link #CA_CERTIFICATE} and the client certificate's keys hold. A plugin need not declare them all. */
    public static TlsMaterial tls(Settings settings, boolean skipVerification) {
        return new TlsMaterial(
                settings.given(CA_CERTIFICATE).orElse(null),
                settings.given(CLIENT_CERTIFICATE).orElse(null),
                settings.given(CLIENT_KEY).orElse(null),
                settings.find(CLIENT_KEY_PASSWORD)
                        .filter(text -> !text.isEmpty())
                        .orElse(null),
                skipVerification);
    }
}
