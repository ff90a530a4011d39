package io.tagwell.plugin.kafka.internal;

import static io.tagwell.plugin.kafka.internal.Sender.key;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.plugin.kafka.fixture.TokenEndpoint;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.DestinationContract;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A Kafka broker stands in for the namespace's Kafka endpoint. */
class EventHubsContractTest extends DestinationContract {
    private final KafkaBroker broker = KafkaBroker.shared();
    private TokenEndpoint tokens;
    private String eventHub;

    @BeforeEach
    void start() throws Exception {
        tokens = new TokenEndpoint(Duration.ofHours(1));
        eventHub = broker.newTopic();
    }

    @AfterEach
    void stop() throws Exception {
        tokens.close();
    }

    @Override
    protected DestinationFactory factory() {
        return new EventHubsDestinationFactory();
    }

    @Override
    protected String config() {
        return "{'Subscriptions': {'all': {'Mode': 'Topic', 'TopicFilter': '#'" + key("EventHub", eventHub) + "}}"
                + key("CaCertificate", broker.authority().certificate())
                + key("AuthMode", "ClientCredentials")
                + key("Namespace", broker.address(KafkaBroker.Listener.SASL))
                + key("TenantId", "contoso.example")
                + key("AuthorityHost", tokens.url())
                + key("ClientId", TokenEndpoint.CLIENT)
                + key("ClientSecret", TokenEndpoint.SECRET)
                + "}";
    }

    @Override
    protected List<Long> landed() {
        return Sender.numbers(eventHub);
    }

    @Override
    protected void beginOutage() {
        broker.saslLink().down();
    }

    @Override
    protected void endOutage() {
        broker.saslLink().restore();
    }

    @Override
    protected Optional<RowContent> poisonRow() {
        return Optional.of(Sender.rowOfSize(1_100_000));
    }
}
