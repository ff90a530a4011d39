package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.OAuthSettings;
import io.tagwell.plugin.kafka.internal.KafkaKeys.Mechanism;
import io.tagwell.plugin.kafka.internal.KafkaKeys.Protocol;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads an {@code Apache.Kafka} record: what is wrong with it, and what it comes to. */
final class KafkaRecord {
    private static final int DEFAULT_PORT = 9092;
    private static final Target.Addressing ADDRESSING =
            new Target.Addressing(KafkaKeys.TOPIC, KafkaKeys.MESSAGE_KEY, "");
    private static final List<Setting<String>> FOR_PASSWORD = List.of(KafkaKeys.USERNAME, KafkaKeys.PASSWORD);
    private static final List<Setting<String>> FOR_TOKEN = OAuthSettings.REQUIRED;

    private final Settings settings;

    KafkaRecord(Settings settings) {
        this.settings = settings;
    }

    void validate(List<Subscription> subscriptions, Problems problems) {
        problems.parsed(KafkaKeys.BOOTSTRAP_SERVERS.key(), this::servers);
        checkSignIn(problems);
        // With a token endpoint, the certificates may be meant for that alone.
        if (!protocol().encrypts() && (asksForTlsByAddress() || (hasCertificates() && !has(OAuthSettings.TOKEN_URL)))) {
            problems.error(
                    "SecurityProtocol",
                    "The other settings ask for TLS, and this would connect without it. Write Ssl or SaslSsl.");
        }
        if (has(BrokerSettings.CLIENT_CERTIFICATE) != has(BrokerSettings.CLIENT_KEY)) {
            problems.error(
                    has(BrokerSettings.CLIENT_KEY) ? "ClientCertificate" : "ClientKey",
                    "A client certificate and its key go together");
        }
        if (settings.get(KafkaKeys.SKIP_VERIFICATION)) {
            problems.warning(
                    "SkipCertificateVerification",
                    "The server's certificate is not verified: anyone on the path can read the rows and the credentials");
        }
        ProducerProperties.validate(settings.get(KafkaKeys.PRODUCER_PROPERTIES), problems);
        subscriptions.forEach(each -> Checks.topic(each, ADDRESSING, KafkaKeys.MAX_TOPIC_LENGTH, problems));
    }

    private void checkSignIn(Problems problems) {
        if (!protocol().signsIn()) {
            if (hasCredentials()) {
                problems.error(
                        "SecurityProtocol", "This would not use the credentials. Write SaslSsl, or leave it out.");
            }
            return;
        }
        boolean byToken = mechanism() == Mechanism.OAUTHBEARER;
        String way = mechanism().spellings().get(0);
        Checks.required(settings, byToken ? FOR_TOKEN : FOR_PASSWORD, "Required for " + way, problems);
        (byToken ? FOR_PASSWORD : FOR_TOKEN)
                .stream()
                        .filter(this::has)
                        .forEach(key -> problems.error(
                                key.key(), way + " does not use this. Remove it, or change SaslMechanism."));
        OAuthSettings.checkTokenUrl(settings, problems);
        settings.get(KafkaKeys.SASL_EXTENSIONS).forEach((name, value) -> {
            if (!byToken || !name.matches("(?!auth$)[A-Za-z]+") || !value.matches("[\\x20-\\x7E]+")) {
                problems.error(
                        "SaslExtensions:" + name,
                        "Only OAuthBearer takes extensions: a name of letters, and a value of ASCII text");
            }
        });
        if (!protocol().encrypts() && (byToken || mechanism() == Mechanism.PLAIN)) {
            problems.warning("SecurityProtocol", "The credentials cross the network unencrypted");
        }
    }

    Target target() {
        Duration timeout = settings.get(KafkaKeys.MESSAGE_TIMEOUT);
        Map<String, String> properties = new HashMap<>(Map.of(
                "linger.ms", settings.get(KafkaKeys.LINGER_MS).toString(),
                "batch.size", settings.get(KafkaKeys.BATCH_SIZE).toString(),
                "compression.type", settings.get(KafkaKeys.COMPRESSION).name().toLowerCase(Locale.ROOT),
                "enable.idempotence", settings.get(KafkaKeys.ENABLE_IDEMPOTENCE).toString(),
                "max.request.size", "1048576",
                "buffer.memory", "33554432",
                // Half, so that a request that is lost can be sent once more without a duplicate.
                "request.timeout.ms", Long.toString(timeout.toMillis() / 2)));
        properties.putAll(ProducerProperties.normalised(settings.get(KafkaKeys.PRODUCER_PROPERTIES)));
        return new Target(
                Service.KAFKA,
                servers(),
                protocol().encrypts(),
                BrokerSettings.tls(settings, settings.get(KafkaKeys.SKIP_VERIFICATION)),
                protocol().signsIn() ? Optional.of(signIn()) : Optional.empty(),
                timeout,
                properties,
                ADDRESSING);
    }

    private SignIn signIn() {
        if (mechanism() != Mechanism.OAUTHBEARER) {
            return new SignIn.Password(
                    mechanism().saslName(), settings.get(KafkaKeys.USERNAME), settings.get(KafkaKeys.PASSWORD));
        }
        return new SignIn.Token(OAuthSettings.grant(settings), settings.get(KafkaKeys.SASL_EXTENSIONS));
    }

    private List<Server> servers() {
        List<Server> servers = Stream.of(
                        settings.get(KafkaKeys.BOOTSTRAP_SERVERS).strip().split("[,\\s]+", 0))
                .map(address -> Server.parse(address, DEFAULT_PORT))
                .toList();
        if (servers.isEmpty()) {
            throw new IllegalArgumentException("Name at least one broker");
        }
        return servers;
    }

    private Protocol protocol() {
        Protocol withoutCredentials = hasCertificates() || asksForTlsByAddress() ? Protocol.SSL : Protocol.PLAINTEXT;
        return settings.find(KafkaKeys.SECURITY_PROTOCOL)
                .orElse(hasCredentials() ? Protocol.SASL_SSL : withoutCredentials);
    }

    private Mechanism mechanism() {
        return settings.find(KafkaKeys.SASL_MECHANISM)
                .orElse(FOR_TOKEN.stream().anyMatch(this::has) ? Mechanism.OAUTHBEARER : Mechanism.PLAIN);
    }

    private boolean hasCredentials() {
        return settings.find(KafkaKeys.SASL_MECHANISM).isPresent()
                || Stream.concat(FOR_PASSWORD.stream(), FOR_TOKEN.stream()).anyMatch(this::has);
    }

    private boolean hasCertificates() {
        return has(BrokerSettings.CA_CERTIFICATE)
                || has(BrokerSettings.CLIENT_CERTIFICATE)
                || settings.get(KafkaKeys.SKIP_VERIFICATION);
    }

    /** Consoles show addresses such as {@code SASL_SSL://host:9092}. */
    private boolean asksForTlsByAddress() {
        return settings.get(KafkaKeys.BOOTSTRAP_SERVERS)
                .toUpperCase(Locale.ROOT)
                .contains("SSL://");
    }

    private boolean has(Setting<String> key) {
        return settings.given(key).isPresent();
    }
}
