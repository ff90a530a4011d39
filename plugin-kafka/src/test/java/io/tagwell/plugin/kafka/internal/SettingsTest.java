package io.tagwell.plugin.kafka.internal;

import static io.tagwell.plugin.kafka.internal.Sender.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.settings.Setting;
import io.tagwell.runtime.settings.ProblemList;
import io.tagwell.testkit.Setups;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Nothing here connects. */
class SettingsTest {
    private static final String STRING =
            "Endpoint=sb://plant.servicebus.windows.net/;SharedAccessKeyName=send;SharedAccessKey=a2V5";

    private static ProblemList kafka(String keys) {
        return Setups.problems(new KafkaDestinationFactory(), Sender.config("broker:9092", keys, "rows", ""));
    }

    private static Target target(String servers, String keys) {
        return new KafkaRecord(
                        Setups.destination(new KafkaDestinationFactory(), Sender.config(servers, keys, "rows", ""))
                                .settings())
                .target();
    }

    private static String eventHubs(String keys, String subscriptionKeys) {
        return "{'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': '#' %s}} %s}"
                .formatted(subscriptionKeys, keys);
    }

    private static String eventHubsErrors(String keys, String subscriptionKeys) {
        return Setups.problems(new EventHubsDestinationFactory(), eventHubs(keys, subscriptionKeys))
                .errorText();
    }

    @Test
    void theDefaultsAreTheDocumentedOnes() {
        Target target = target("a, b:9093,[::1]:9094", "");
        assertThat(target.servers()).map(Server::toString).containsExactly("a:9092", "b:9093", "[::1]:9094");
        assertThat(target.timeout()).hasSeconds(30);
        assertThat(target.encrypted()).isFalse();
        assertThat(target.properties())
                .containsAllEntriesOf(Map.of(
                        "linger.ms",
                        "20",
                        "batch.size",
                        "1000000",
                        "compression.type",
                        "lz4",
                        "enable.idempotence",
                        "true"));
    }

    @Test
    void credentialsAndCertificatesBringTlsWithThem() {
        assertThat(target("a", key("Username", "u") + key("Password", "p")).encrypted())
                .isTrue();
        assertThat(target("a", key("CaCertificate", "ca.pem")).encrypted()).isTrue();
        assertThat(target("SSL://a:9094", "").encrypted()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'SecurityProtocol': 'Plaintext', 'Username': 'u', 'Password': 'p' | would not use the credentials
            'SecurityProtocol': 'Plaintext', 'CaCertificate': 'ca.pem'        | ask for TLS
            'SecurityProtocol': 'SASL_SSL'                                    | Password: Required for Plain
            'ClientId': 'c'                                                   | TokenUrl: Required for OAuthBearer
            'SaslMechanism': 'ScramSha512'                                    | Username: Required for ScramSha512
            'ClientKey': 'key.pem'                                            | ClientCertificate:
            'ProducerProperties': {'acks': '1'}                               | Always all
            'ProducerProperties': {'interceptor.classes': 'a.B'}              | Not a property that may be set
            'ProducerProperties': {'config.providers': 'file'}                | Not a property that may be set
            'ProducerProperties': {'metric.reporters': 'a.B'}                 | Not a property that may be set
            'ProducerProperties': {'max.in.flight.requests.per.connection': '5'} | Not a property that may be set
            'ProducerProperties': {'linger.ms': '5'}                          | Use LingerMs
            'ProducerProperties': {'buffer.memory': '64MB'}                   | whole number
            """)
    void aFaultNamesItsCause(String keys, String message) {
        assertThat(kafka(", " + keys).errorText()).contains(message);
    }

    @Test
    void aSecretAmongTheProducerPropertiesIsNeverRepeated() {
        assertThat(KafkaKeys.PRODUCER_PROPERTIES.is(Setting.Trait.SECRET)).isTrue();
        assertThat(kafka(", 'ProducerProperties': {'sasl.jaas.config': 'x password=hunter2'}")
                        .errorText())
                .contains("Username and Password")
                .doesNotContain("hunter2");
    }

    @Test
    void whatIsUnsafeIsWarnedOf() {
        assertThat(kafka(", 'SkipCertificateVerification': true").warnings())
                .singleElement()
                .asString()
                .contains("not verified");
        assertThat(kafka(", 'SecurityProtocol': 'SaslPlaintext', 'Username': 'u', 'Password': 'p'")
                        .warnings())
                .singleElement()
                .asString()
                .contains("unencrypted");
    }

    @ParameterizedTest
    @CsvSource({
        "a:9092, plant/rows, only letters",
        "a:9092, a b.[topic.1], only letters",
        "a:9092, .., not . or ..",
        "a:99999, rows, A port is",
        "a:b:c, rows, host:port",
        "',', rows, at least one"
    })
    void namesAndAddressesAreChecked(String servers, String topic, String message) {
        assertThat(Setups.problems(new KafkaDestinationFactory(), Sender.config(servers, "", topic, ""))
                        .errorText())
                .contains(message);
    }

    @Test
    void anIncompleteEventHubsRecordNamesEveryMissingKey() {
        assertThat(eventHubsErrors("", ""))
                .contains("ConnectionString: Required", "Subscriptions:all:EventHub: Required");
        assertThat(eventHubsErrors(key("AuthMode", "EntraId"), ""))
                .contains("Namespace:", "TenantId:", "ClientId:", "ClientSecret:", "EventHub:");
        assertThat(eventHubsErrors(key("ConnectionString", "Endpoint=sb://a/"), ""))
                .contains("lacks SharedAccessKeyName, SharedAccessKey", "EventHub:");
    }

    @Test
    void aConnectionStringThatCannotWorkSaysWhy() {
        assertThat(eventHubsErrors(
                        key(
                                "ConnectionString",
                                "Endpoint=sb://a/;SharedAccessSignature=SharedAccessSignature sr=x&sig=hush"),
                        ""))
                .contains("takes no SharedAccessSignature")
                .doesNotContain("hush");
        assertThat(eventHubsErrors(key("ConnectionString", STRING + ";EntityPath=one"), key("EventHub", "two")))
                .contains("reaches only one");
        assertThat(eventHubsErrors(key("ConnectionString", STRING), key("EventHub", "-two")))
                .contains("starts and ends");
    }

    @Test
    void eventHubsGetsTheSettingsThatMicrosoftRequires() {
        String config =
                eventHubs(key("ConnectionString", STRING) + key("SendTimeout", "00:00:10"), key("EventHub", "rows"));
        Target target = new EventHubsRecord(Setups.destination(new EventHubsDestinationFactory(), config)
                        .settings())
                .target();
        assertThat(target.servers()).containsExactly(new Server("plant.servicebus.windows.net", 9093));
        assertThat(target.signIn()).contains(new SignIn.Password("PLAIN", "$ConnectionString", STRING));
        assertThat(target.number("max.request.size")).isLessThan(1_046_528);
        assertThat(target.number("request.timeout.ms")).isGreaterThan(20_000);
        assertThat(target.number("connections.max.idle.ms")).isLessThan(240_000);
        assertThat(target.number("metadata.max.age.ms")).isLessThan(240_000);
        assertThat(target.properties()).containsEntry("compression.type", "none");
    }

    @Test
    void describingAndValidatingNeedNoClassOfTheKafkaClient() throws Exception {
        URL plugin = KafkaKeys.class.getProtectionDomain().getCodeSource().getLocation();
        ClassLoader rest = new ClassLoader(getClass().getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (name.contains(".kafka.")) {
                    throw new ClassNotFoundException(name);
                }
                return super.loadClass(name, resolve);
            }
        };
        try (URLClassLoader withoutClient = new URLClassLoader(new URL[] {plugin}, rest)) {
            String oauth =
                    key("TokenUrl", "https://login.example/token") + key("ClientId", "c") + key("ClientSecret", "s");
            assertThat(Setups.problems(
                                    load(withoutClient, KafkaDestinationFactory.class),
                                    Sender.config("a", oauth, "rows", ""))
                            .all())
                    .isEmpty();
            assertThat(Setups.problems(
                                    load(withoutClient, EventHubsDestinationFactory.class),
                                    eventHubs(key("ConnectionString", STRING), key("EventHub", "rows")))
                            .all())
                    .isEmpty();
        }
    }

    private static DestinationFactory load(ClassLoader loader, Class<?> factory) throws ReflectiveOperationException {
        return loader.loadClass(factory.getName())
                .asSubclass(DestinationFactory.class)
                .getConstructor()
                .newInstance();
    }

    @Test
    void aSecretIsNotSentToATokenEndpointInTheClearWithoutAWord() {
        String client = key("ClientId", "c") + key("ClientSecret", "s");
        assertThat(kafka(client + key("TokenUrl", "http://login.example/token")).warnings())
                .singleElement()
                .asString()
                .contains("TokenUrl", "unencrypted");
        assertThat(eventHubsErrors(
                        client + key("AuthMode", "Entra") + key("AuthorityHost", "http://login.example"), ""))
                .contains("AuthorityHost: The client's secret would cross");
    }
}
