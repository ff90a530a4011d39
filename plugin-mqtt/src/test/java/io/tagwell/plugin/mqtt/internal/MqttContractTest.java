package io.tagwell.plugin.mqtt.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.value.Value;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.Subscriber.Received;
import io.tagwell.mqtt.fixture.TcpProxy;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.DestinationContract;
import io.tagwell.testkit.TestLane;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class MqttContractTest {
    abstract static class Contract extends DestinationContract {
        private final String version;
        private final String qos;

        private Mosquitto broker;
        private TcpProxy link;
        private Subscriber subscriber;

        Contract(String version, String qos) {
            this.version = version;
            this.qos = qos;
        }

        @BeforeEach
        void start(@TempDir Path folder) throws Exception {
            broker = Mosquitto.start(folder);
            link = new TcpProxy(broker.port());
            subscriber = new Subscriber(broker.port(), "#");
        }

        @AfterEach
        void stop() throws IOException {
            subscriber.close();
            link.close();
            broker.close();
        }

        @Override
        protected DestinationFactory factory() {
            return new MqttDestinationFactory(new Wiring());
        }

        @Override
        protected String config() {
            return PluginTest.at(
                    link.port(),
                    PluginTest.version(version) + PluginTest.sending("#", "out/[topic.path]", "'Qos': " + qos));
        }

        @Override
        protected List<Long> landed() throws IOException {
            List<Long> numbers = new ArrayList<>();
            ObjectMapper json = new ObjectMapper();
            for (Received message : subscriber.received()) {
                numbers.add(json.readTree(message.payload()).get(FIELD).asLong());
            }
            return numbers;
        }

        @Override
        protected void beginOutage() {
            link.down();
        }

        @Override
        protected void endOutage() {
            link.restore();
        }

        @Override
        protected Optional<RowContent> poisonRow() {
            return Optional.of(TestLane.row("plant/\tab", Map.of(FIELD, Value.of(0L))));
        }
    }

    @Nested
    class AtMostOnceUnder31 extends Contract {
        AtMostOnceUnder31() {
            super("3.1", "0");
        }
    }

    @Nested
    class AtLeastOnceUnder311 extends Contract {
        AtLeastOnceUnder311() {
            super("3.1.1", "1");
        }
    }

    @Nested
    class ExactlyOnceUnder5 extends Contract {
        ExactlyOnceUnder5() {
            super("5", "2");
        }
    }
}
