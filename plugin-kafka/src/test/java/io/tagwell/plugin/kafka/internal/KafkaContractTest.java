package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.plugin.kafka.fixture.KafkaBroker;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.DestinationContract;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;

class KafkaContractTest extends DestinationContract {
    private final KafkaBroker broker = KafkaBroker.shared();
    private String topic;

    @BeforeEach
    void createTopic() throws Exception {
        topic = broker.newTopic();
    }

    @Override
    protected DestinationFactory factory() {
        return new KafkaDestinationFactory();
    }

    @Override
    protected String config() {
        return Sender.config(broker.address(KafkaBroker.Listener.LINKED), "", topic, "");
    }

    @Override
    protected List<Long> landed() {
        return Sender.numbers(topic);
    }

    @Override
    protected void beginOutage() {
        broker.link().down();
    }

    @Override
    protected void endOutage() {
        broker.link().restore();
    }

    @Override
    protected Optional<RowContent> poisonRow() {
        return Optional.of(Sender.rowOfSize(1_100_000));
    }
}
