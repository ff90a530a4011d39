package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.mqtt.BrokerSettings.Protocol;
import io.tagwell.api.mqtt.BrokerSettings.TlsVersion;
import io.tagwell.api.mqtt.BrokerSettings.Version;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the {@link BrokerSettings} of a record. */
public record BrokerDefinition(Settings settings) {
    /** The keys of a connection: the name of a broker definition, and those that it stands for. */
    public static final List<Setting<?>> KEYS = Stream.concat(
                    Stream.of(BrokerSettings.BROKER), BrokerSettings.ALL.stream())
            .toList();

    private static final int MAX_FIELD_BYTES = 65_535;
    private static final int MAX_V3_1_CLIENT_ID = 23;
    private static final Pattern HOST =
            Pattern.compile("[^\\s/:@\\[\\]]+|\\[?[0-9a-fA-F]*:[0-9a-fA-F]*:[0-9a-fA-F:.]*(%\\w+)?]?");
    private static final List<Setting<?>> TLS_KEYS = List.of(
            BrokerSettings.TLS_VERSION,
            BrokerSettings.CA_CERTIFICATE,
            BrokerSettings.CLIENT_CERTIFICATE,
            BrokerSettings.CLIENT_KEY,
            BrokerSettings.CLIENT_KEY_PASSWORD);

    public boolean builtIn() {
        return text(BrokerSettings.BROKER)
                .filter(BrokerSettings.BUILT_IN::equalsIgnoreCase)
                .isPresent();
    }

    public String host() {
        return text(BrokerSettings.HOST).orElse("").strip().replace("[", "").replace("]", "");
    }

    public int port() {
        int usual = webSocket() ? (encrypted() ? 443 : 80) : (encrypted() ? 8883 : 1883);
        return settings.find(BrokerSettings.PORT).orElse(usual);
    }

    /**
     * The given id, or one of 23 characters that is the same at every start.
     *
     * @param role tells a source from a destination that has the same record id
     */
    public String clientId(PluginContext context, String role) {
        String name = context.hubId() + "/" + role + "/" + context.id();
        String digest = UUID.nameUUIDFromBytes(name.getBytes(UTF_8)).toString().replace("-", "");
        return text(BrokerSettings.CLIENT_ID).orElse("tagwell" + digest.substring(16));
    }

    public Optional<Message> birth() {
        return settings.find(BrokerSettings.BIRTH).map(BrokerDefinition::notice);
    }

    /** Reads the certificates anew, so that a renewed file counts from the next connect. */
    public ConnectOptions options(PluginContext context, String role) throws SetupException {
        Endpoint endpoint = new Endpoint(
                host(),
                port(),
                webSocket() ? webSocketPath() : null,
                encrypted() ? context.tls(BrokerSettings.tls(settings, false)) : null,
                settings.find(BrokerSettings.TLS_VERSION)
                        .map(version -> version == TlsVersion.TLS_1_2 ? "TLSv1.2" : "TLSv1.3")
                        .orElse(null));
        return new ConnectOptions(
                endpoint,
                version(),
                clientId(context, role),
                text(BrokerSettings.USERNAME).orElse(null),
                text(BrokerSettings.PASSWORD).orElse(null),
                settings.get(BrokerSettings.CLEAN_SESSION),
                (int) settings.get(BrokerSettings.KEEP_ALIVE).plusMillis(999).toSeconds(),
                settings.get(BrokerSettings.CONNECT_TIMEOUT),
                settings.find(BrokerSettings.WILL).map(BrokerDefinition::notice).orElse(null),
                Integer.MAX_VALUE);
    }

    /** Connects under another client ID and with no will, so that whoever runs in this role notices nothing. */
    public void check(PluginContext context, String role)
            throws SetupException, UnavailableException, InterruptedException {
        try (MqttConnection connection =
                new MqttConnection(options(context, role).forCheck(), Receiver.NONE)) {
            connection.connect();
        }
    }

    public void validate(Problems problems) {
        if (!builtIn()) {
            validateConnection(problems);
        } else if (!host().isEmpty()) {
            problems.error("Host", "The built-in broker has no Host: remove either Host or Broker");
        }
    }

    private void validateConnection(Problems problems) {
        String host = text(BrokerSettings.HOST).orElse("").strip();
        if (host.isEmpty()) {
            problems.error("Host", "Host is missing: give it, or name a broker definition with Broker");
        } else if (!HOST.matcher(host).matches()) {
            problems.error("Host", "Host is only a name or an address: the rest goes in Protocol, Port and Username");
        }
        if (webSocket()) {
            try {
                new URI("ws://host" + webSocketPath());
            } catch (URISyntaxException e) {
                problems.error("WebSocketPath", "WebSocketPath is not the path of a URL: " + e.getReason());
            }
        }
        validateTls(problems);
        validateLogin(problems);
        for (Setting<Settings> key : List.of(BrokerSettings.BIRTH, BrokerSettings.WILL)) {
            settings.find(key)
                    .flatMap(notice -> WireText.topicFault(notice.get(BrokerSettings.NOTICE_TOPIC)))
                    .ifPresent(fault -> problems.error(key + ":Topic", "Nothing can be published there: " + fault));
        }
        settings.find(BrokerSettings.WILL).map(BrokerDefinition::notice).ifPresent(will -> {
            validateConnectText("Will:Topic", will.topic(), problems);
            if (will.payload().length > MAX_FIELD_BYTES) {
                problems.error("Will:Payload", "A will holds at most 65,535 bytes");
            }
        });
    }

    private void validateTls(Problems problems) {
        for (Setting<?> key : TLS_KEYS) {
            if (!encrypted()
                    && settings.find(key)
                            .filter(value -> !value.toString().isEmpty())
                            .isPresent()) {
                problems.error(
                        key.key(), key + " is given, but the connection would be in the clear: set UseTls to true");
            }
        }
        boolean hasKey = text(BrokerSettings.CLIENT_KEY).isPresent();
        if (text(BrokerSettings.CLIENT_CERTIFICATE).isPresent() != hasKey) {
            problems.error(hasKey ? "ClientCertificate" : "ClientKey", "ClientCertificate and ClientKey go together");
        }
    }

    private void validateLogin(Problems problems) {
        for (Setting<String> key : List.of(BrokerSettings.CLIENT_ID, BrokerSettings.USERNAME)) {
            text(key).ifPresent(value -> validateConnectText(key.key(), value, problems));
        }
        if (version() == Version.V3_1
                && text(BrokerSettings.CLIENT_ID).orElse("").length() > MAX_V3_1_CLIENT_ID) {
            problems.error("ClientId", "Under MQTT 3.1 a ClientId has at most 23 characters");
        }
        text(BrokerSettings.PASSWORD).ifPresent(password -> {
            if (version() != Version.V5) {
                validateConnectText("Password", password, problems);
                if (text(BrokerSettings.USERNAME).isEmpty()) {
                    problems.error("Username", "Before MQTT 5 a Password needs a Username");
                }
            } else if (password.getBytes(UTF_8).length > MAX_FIELD_BYTES) {
                problems.error("Password", "Password is longer than 65,535 bytes");
            }
        });
    }

    private void validateConnectText(String path, String text, Problems problems) {
        if (text.getBytes(UTF_8).length > MAX_FIELD_BYTES) {
            problems.error(path, path + " is longer than 65,535 bytes");
        } else if (WireText.characterFault(text).isPresent()) {
            problems.error(path, path + " contains a line break or another character that MQTT forbids");
        } else if (version() != Version.V5 && !PahoV3.canConnectWith(text)) {
            problems.error(path, path + " contains an emoji or a full-width character, which needs MqttVersion 5 here");
        }
    }

    private Version version() {
        return settings.get(BrokerSettings.MQTT_VERSION);
    }

    private boolean webSocket() {
        Protocol protocol = settings.get(BrokerSettings.PROTOCOL);
        return protocol == Protocol.WS || protocol == Protocol.WSS;
    }

    private String webSocketPath() {
        String path = settings.get(BrokerSettings.WEB_SOCKET_PATH).strip();
        return path.startsWith("/") ? path : "/" + path;
    }

    private boolean encrypted() {
        Protocol protocol = settings.get(BrokerSettings.PROTOCOL);
        return protocol == Protocol.MQTTS || protocol == Protocol.WSS || settings.get(BrokerSettings.USE_TLS);
    }

    private Optional<String> text(Setting<String> key) {
        return settings.find(key).filter(value -> !value.isEmpty());
    }

    private static Message notice(Settings notice) {
        return new Message(
                notice.get(BrokerSettings.NOTICE_TOPIC),
                notice.get(BrokerSettings.NOTICE_PAYLOAD).getBytes(UTF_8),
                notice.get(BrokerSettings.NOTICE_QOS),
                notice.get(BrokerSettings.NOTICE_RETAIN));
    }
}
