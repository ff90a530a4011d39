package io.tagwell.plugin.kafka.internal;

import static io.tagwell.plugin.kafka.internal.Sender.key;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.plugin.kafka.fixture.TokenEndpoint;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import java.io.DataInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

/** A Kafka broker stands in for the namespace's Kafka endpoint. */
class EventHubsTest {
    private final KafkaBroker broker = KafkaBroker.shared();
    private final DestinationFactory factory = new EventHubsDestinationFactory();

    private String config(String keys, String subscriptionKeys) {
        return "{'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': '#' %s}} %s %s}"
                .formatted(
                        subscriptionKeys,
                        key("CaCertificate", broker.authority().certificate()),
                        keys);
    }

    private String entra(TokenEndpoint endpoint) {
        return key("AuthMode", "ClientCredentials")
                + key("Namespace", broker.address(KafkaBroker.Listener.SASL))
                + key("TenantId", "contoso.example")
                + key("AuthorityHost", endpoint.url())
                + key("ClientId", TokenEndpoint.CLIENT)
                + key("ClientSecret", TokenEndpoint.SECRET);
    }

    @Test
    void aConnectionStringSignsInAndNamesTheEventHub() throws Exception {
        broker.create(KafkaBroker.ENTITY, 1, Map.of());
        String pasted = " " + broker.connectionString().replace("SharedAccessKeyName", " sharedaccesskeyname") + ";\n";
        List<RowContent> rows = new ArrayList<>(Sender.rows(1, 3));
        rows.add(1, Sender.rowOfSize(1_000_000));
        try (Sender sender = new Sender(factory, config(key("ConnectionString", pasted), ""))) {
            assertThat(sender.write(rows).rejections())
                    .extracting(Rejection::row)
                    .containsExactly(1);
        }
        assertThat(Sender.numbers(KafkaBroker.ENTITY)).isEqualTo(Sender.upTo(3));
        assertThat(broker.records(KafkaBroker.ENTITY).get(0).key())
                .asString(UTF_8)
                .isEqualTo(Sender.OVEN);
    }

    @Test
    void aWrongKeyIsNamed() {
        String wrong = broker.connectionString().replace("dGVzdA==", "b3RoZXI=");
        assertThatThrownBy(() -> new Sender(factory, config(key("ConnectionString", wrong), "")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("The sign-in was refused");
    }

    @Test
    void anApplicationAsksEntraForATokenOfTheNamespace() throws Exception {
        String hub = broker.newTopic();
        try (TokenEndpoint endpoint = new TokenEndpoint(Duration.ofHours(1));
                Sender sender = new Sender(
                        factory,
                        config(entra(endpoint), key("EventHub", "[topic.1]") + key("PartitionKey", "[topic.2]")))) {
            sender.write(List.of(Sender.row(hub + "/line 1", 1)));
            assertThat(endpoint.requests())
                    .containsExactly("/contoso.example/oauth2/v2.0/token grant_type=client_credentials"
                            + "&scope=https://127.0.0.1/.default&client_id=app&client_secret=app-secret");
        }
        assertThat(broker.records(hub))
                .extracting(record -> new String(record.key(), UTF_8))
                .containsExactly("line 1");
    }

    @Test
    void aRefusalMentionsTheBasicTierAndAMissingEventHubIsNamed() throws Exception {
        String hub = broker.newTopic();
        broker.forbid(hub);
        try (TokenEndpoint endpoint = new TokenEndpoint(Duration.ofHours(1))) {
            assertThatThrownBy(() -> new Sender(factory, config(entra(endpoint), key("EventHub", hub))))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining(hub)
                    .hasMessageContaining("The Basic tier has no Kafka endpoint");
            DestinationSetup setup = Setups.destination(factory, config(entra(endpoint), key("EventHub", "nowhere")));
            assertThatThrownBy(() -> factory.check(setup, new RecordingDestinationContext()))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("The event hub nowhere does not exist");
        }
    }

    @Test
    void throttlingIsNoFaultOfTheSetUp() throws Exception {
        DestinationSetup setup =
                Setups.destination(factory, config(key("ConnectionString", broker.connectionString()), ""));
        try (Cluster cluster =
                new Cluster(new EventHubsRecord(setup.settings()).target(), new RecordingDestinationContext())) {
            assertThat(cluster.explain(
                            new PolicyViolationException("Request parameters do not satisfy the policy"), "hub"))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("throttling");
            assertThat(cluster.explain(new TimeoutException("Expiring 1 record(s)"), "hub"))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("throttling");
        }
    }

    @Test
    void clientsOpenWithAVersionThatTheServiceDoesNotResetTheConnectionFor() throws Exception {
        DestinationSetup setup =
                Setups.destination(factory, config(key("ConnectionString", broker.connectionString()), ""));
        new Cluster(new EventHubsRecord(setup.settings()).target(), new RecordingDestinationContext()).close();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            server.setSoTimeout(30_000);
            KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                    Map.of(
                            "bootstrap.servers",
                            "127.0.0.1:" + server.getLocalPort(),
                            "metric.reporters",
                            "",
                            "enable.metrics.push",
                            false),
                    new ByteArraySerializer(),
                    new ByteArraySerializer());
            try (Socket client = server.accept()) {
                DataInputStream request = new DataInputStream(client.getInputStream());
                request.skipNBytes(Integer.BYTES);
                assertThat(request.readShort()).as("the key of ApiVersions").isEqualTo((short) 18);
                assertThat(request.readShort()).as("its version").isEqualTo((short) 3);
            } finally {
                producer.close(Duration.ZERO);
            }
        }
    }
}
