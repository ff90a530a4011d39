package io.tagwell.plugin.kafka.internal;

import static io.tagwell.plugin.kafka.internal.Sender.key;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.plugin.kafka.fixture.KafkaBroker.Listener;
import io.tagwell.plugin.kafka.fixture.TokenEndpoint;
import io.tagwell.testkit.TestAuthority;
import java.security.Security;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.AbstractThrowableAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecurityTest {
    private final KafkaBroker broker = KafkaBroker.shared();
    private final String trust = key("CaCertificate", broker.authority().certificate());

    private void assertDelivers(String servers, String keys) throws Exception {
        String topic = broker.newTopic();
        try (Sender sender = Sender.kafka(servers, keys, topic)) {
            sender.write(Sender.rows(1, 3));
        }
        assertThat(Sender.numbers(topic)).isEqualTo(Sender.upTo(3));
        assertNoProviderIsLeft();
    }

    private AbstractThrowableAssert<?, ? extends Throwable> assertOpening(String servers, String keys) {
        var failure =
                assertThatThrownBy(() -> Sender.kafka(servers, keys, "any").close());
        assertNoProviderIsLeft();
        return failure;
    }

    private static void assertNoProviderIsLeft() {
        assertThat(Security.getProviders())
                .noneMatch(provider -> provider.getClass().getName().contains("kafka"));
    }

    private String token(TokenEndpoint endpoint, String secret) {
        return trust
                + key("TokenUrl", endpoint.url() + "/token")
                + key("ClientId", TokenEndpoint.CLIENT)
                + key("ClientSecret", secret);
    }

    @Test
    void theBrokersCertificateAndNameAreVerifiedUnlessThatIsSkipped() throws Exception {
        String tls = broker.address(Listener.TLS);
        assertDelivers(tls, trust);
        assertOpening(tls, key("SecurityProtocol", "SSL"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("is not trusted");
        assertOpening(tls.replace("127.0.0.1", "localhost"), trust)
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("localhost");
        assertDelivers(tls, ", 'SkipCertificateVerification': true");
    }

    @Test
    void aClientCertificateIsPresented() throws Exception {
        TestAuthority.Issued client = broker.authority().issue("hub");
        String mutual = broker.address(Listener.MUTUAL);
        assertDelivers(mutual, trust + key("ClientCertificate", client.certificate()) + key("ClientKey", client.key()));
        assertOpening(mutual, trust).hasMessageContaining("client certificate");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Plain", "SCRAM-SHA-256", "ScramSha512"})
    void aPasswordSignsInAndAWrongOneIsNamed(String mechanism) throws Exception {
        String user = trust + key("SaslMechanism", mechanism) + key("Username", KafkaBroker.USER);
        assertDelivers(broker.address(Listener.SASL), user + key("Password", KafkaBroker.PASSWORD));
        assertOpening(broker.address(Listener.SASL), user + key("Password", "wrong"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("The sign-in was refused")
                .hasMessageContaining("Authentication failed");
    }

    @Test
    void aPasswordMayHoldAnyCharacter() throws Exception {
        assertDelivers(
                broker.address(Listener.SASL),
                trust + key("Username", KafkaBroker.AWKWARD_USER) + key("Password", KafkaBroker.AWKWARD_PASSWORD));
    }

    @Test
    void aTokenIsRenewedBeforeItExpires() throws Exception {
        String topic = broker.newTopic();
        try (TokenEndpoint endpoint = new TokenEndpoint(Duration.ofSeconds(3));
                Sender sender = Sender.kafka(
                        broker.address(Listener.SASL),
                        token(endpoint, TokenEndpoint.SECRET) + key("Scope", "kafka")
                                + ", 'SaslExtensions': {'logicalCluster': 'lkc-1'}",
                        topic)) {
            AtomicInteger sent = new AtomicInteger();
            await().atMost(Duration.ofSeconds(30)).pollInSameThread().until(() -> {
                sender.write(List.of(Sender.row(Sender.OVEN, sent.incrementAndGet())));
                return endpoint.requests().size() >= 2;
            });
            assertThat(Sender.numbers(topic)).isEqualTo(Sender.upTo(sent.get()));
            assertThat(endpoint.requests()).containsOnly("/token grant_type=client_credentials&scope=kafka");
        }
    }

    @Test
    void aTokenEndpointsRefusalIsTheSetUpsFaultAndItsOutageIsNot() throws Exception {
        try (TokenEndpoint endpoint = new TokenEndpoint(Duration.ofHours(1))) {
            assertOpening(broker.address(Listener.SASL), token(endpoint, "wrong"))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("invalid_client");
            endpoint.goDown();
            assertOpening(broker.address(Listener.SASL), token(endpoint, TokenEndpoint.SECRET))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("503");
        }
    }

    @Test
    void aForbiddenTopicIsNamed() throws Exception {
        String topic = broker.newTopic();
        broker.forbid(topic);
        String user = trust + key("Username", KafkaBroker.USER) + key("Password", KafkaBroker.PASSWORD);
        try (Sender sender = Sender.kafka(broker.address(Listener.SASL), user, "[topic.1]")) {
            assertThatThrownBy(() -> sender.write(List.of(Sender.row(topic, 1))))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("write to the topic " + topic);
        }
    }

    @Test
    void aPortThatWantsSomethingElseSaysWhat() {
        assertOpening(broker.address(Listener.TLS), "").hasMessageContaining("TLS");
        assertOpening(broker.address(Listener.OPEN), trust).hasMessageContaining("Does that port speak TLS");
        assertOpening(broker.address(Listener.SASL), trust + ", 'MessageTimeout': '2s'")
                .hasMessageContaining("need a sign-in");
    }

    @Test
    void oneBootstrapServerThatAnswersIsEnough() throws Exception {
        broker.link().down();
        try {
            assertDelivers(
                    broker.address(Listener.LINKED) + ", PLAINTEXT://" + broker.address(Listener.OPEN) + ",", "");
        } finally {
            broker.link().restore();
        }
    }
}
