package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Spelled;
import io.tagwell.api.settings.Template;
import io.tagwell.http.OAuthSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The settings of {@code Apache.Kafka}. */
final class KafkaKeys {
    enum Compression {
        NONE,
        GZIP,
        SNAPPY,
        LZ4,
        ZSTD
    }

    enum Protocol {
        PLAINTEXT,
        SSL,
        SASL_PLAINTEXT,
        SASL_SSL;

        boolean encrypts() {
            return this == SSL || this == SASL_SSL;
        }

        boolean signsIn() {
            return this == SASL_PLAINTEXT || this == SASL_SSL;
        }
    }

    enum Mechanism implements Spelled {
        PLAIN("Plain"),
        SCRAM_SHA_256("ScramSha256"),
        SCRAM_SHA_512("ScramSha512"),
        OAUTHBEARER("OAuthBearer");

        private final String shown;

        Mechanism(String shown) {
            this.shown = shown;
        }

        String saslName() {
            return name().replace('_', '-');
        }

        @Override
        public List<String> spellings() {
            return List.of(shown, saslName());
        }
    }

    static final int MAX_TOPIC_LENGTH = 249;

    static final Setting<String> BOOTSTRAP_SERVERS = Setting.text("BootstrapServers")
            .required()
            .address()
            .help("Some of the cluster's brokers, as host:port with commas between. The port is 9092 if left out."
                    + " One that answers is enough.");
    static final Setting<Integer> LINGER_MS = Setting.integer("LingerMs", 0, 60_000)
            .advanced()
            .withDefault(20)
            .help("How many milliseconds a record may wait for others to share its request.");
    static final Setting<Integer> BATCH_SIZE = Setting.integer("BatchSize", 1, Integer.MAX_VALUE)
            .advanced()
            .withDefault(1_000_000)
            .help("The most bytes in one partition's batch. It is lowered where many partitions share the buffer:"
                    + " to 64 KiB for a topic with tokens.");
    static final Setting<Compression> COMPRESSION = Setting.choice("Compression", Compression.class)
            .advanced()
            .withDefault(Compression.LZ4)
            .help("How batches are compressed. Snappy and Zstd are native code, and need a temporary folder that"
                    + " allows execution.");
    static final Setting<Boolean> ENABLE_IDEMPOTENCE = Setting.flag("EnableIdempotence", true)
            .advanced()
            .help("Lets the broker drop a request that was sent twice. Order holds without it too.");
    static final Setting<Duration> MESSAGE_TIMEOUT = Setting.duration(
                    "MessageTimeout", Duration.ofSeconds(1), Duration.ofMinutes(15))
            .advanced()
            .withDefault(Duration.ofSeconds(30))
            .help("How long a record may go unacknowledged, or a topic be missing, before the status says so and"
                    + " the hub reconnects. Rows are never given up.");
    static final Setting<Protocol> SECURITY_PROTOCOL = Setting.choice("SecurityProtocol", Protocol.class)
            .address()
            .help("By default SaslSsl with credentials, Ssl with certificates alone, and otherwise Plaintext.");
    static final Setting<Mechanism> SASL_MECHANISM = Setting.choice("SaslMechanism", Mechanism.class)
            .address()
            .help("By default OAuthBearer with a TokenUrl, and otherwise Plain. Kafka's own spellings work too.");
    static final Setting<String> USERNAME =
            Setting.text("Username").help("For Plain and SCRAM: the user, or the API key.");
    static final Setting<String> PASSWORD = Setting.text("Password").secret().help("Its password or secret.");
    static final Setting<Map<String, String>> SASL_EXTENSIONS = Setting.textMap("SaslExtensions")
            .advanced()
            .help("For OAuthBearer, such as Confluent Cloud's logicalCluster and identityPoolId.");
    static final Setting<Boolean> SKIP_VERIFICATION = Setting.flag("SkipCertificateVerification", false)
            .advanced()
            .address()
            .help("Skips verification of the brokers and the token endpoint, and the status warns of it. Prefer"
                    + " CaCertificate.");
    static final Setting<Map<String, String>> PRODUCER_PROPERTIES = Setting.textMap("ProducerProperties")
            .advanced()
            .administratorOnly()
            .secret()
            .help("Tuning for the Java producer, such as max.request.size.");

    static final Setting<Template> TOPIC = Setting.template("Topic", Escaping.NAME)
            .cutAt(MAX_TOPIC_LENGTH)
            .required()
            .help("The Kafka topic. It may have tokens, and is cut at 249 characters.");
    static final Setting<Template> MESSAGE_KEY = Setting.keyTemplate("MessageKey", "[instance.@uri]")
            .help("The record's key, which chooses its partition. If it is blank or a token has no value, the"
                    + " record has no key, and its instance chooses.");

    static final List<Setting<?>> DESTINATION = List.of(
            BOOTSTRAP_SERVERS,
            LINGER_MS,
            BATCH_SIZE,
            COMPRESSION,
            ENABLE_IDEMPOTENCE,
            MESSAGE_TIMEOUT,
            SECURITY_PROTOCOL,
            SASL_MECHANISM,
            USERNAME,
            PASSWORD,
            OAuthSettings.TOKEN_URL,
            OAuthSettings.CLIENT_ID,
            OAuthSettings.CLIENT_SECRET,
            OAuthSettings.SCOPE,
            OAuthSettings.CLIENT_AUTHENTICATION,
            SASL_EXTENSIONS,
            BrokerSettings.CA_CERTIFICATE,
            BrokerSettings.CLIENT_CERTIFICATE,
            BrokerSettings.CLIENT_KEY,
            BrokerSettings.CLIENT_KEY_PASSWORD,
            SKIP_VERIFICATION,
            PRODUCER_PROPERTIES);
    static final List<Setting<?>> SUBSCRIPTION = List.of(TOPIC, MESSAGE_KEY);

    private KafkaKeys() {}
}
