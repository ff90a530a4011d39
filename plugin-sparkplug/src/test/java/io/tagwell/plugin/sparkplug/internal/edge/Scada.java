package io.tagwell.plugin.sparkplug.internal.edge;

import static org.awaitility.Awaitility.await;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.mqtt.fixture.Publisher;
import io.tagwell.mqtt.fixture.Subscriber;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** A real broker behind a link that can fail, with a strict host listening on it. */
final class Scada implements AutoCloseable {
    final Mosquitto broker;
    final TcpProxy link;
    private final Subscriber subscriber;
    private final Publisher publisher;
    private final StrictHost host = new StrictHost();
    private int read;

    Scada(Path folder, String... config) throws Exception {
        broker = Mosquitto.start(folder, config);
        link = new TcpProxy(broker.port());
        subscriber = new Subscriber(broker.port(), "spBv1.0/G/#");
        publisher = new Publisher(broker.port());
    }

    String address() {
        return "'Host': '127.0.0.1', 'Port': " + link.port() + ",";
    }

    List<Message> messages() {
        return subscriber.received().stream()
                .filter(message -> !message.topic().contains("CMD/"))
                .map(message ->
                        new Message(message.topic(), message.payload(), Qos.of(message.qos()), message.retained()))
                .toList();
    }

    /** Having read all that has come. */
    StrictHost host() {
        List<Message> all = messages();
        while (read < all.size()) {
            host.receive(all.get(read++));
        }
        return host;
    }

    void awaitCount(String entry, long count) {
        await().until(() -> host().count(entry), found -> found >= count);
    }

    void publish(Message message) throws Exception {
        publisher.publish(message.topic(), message.payload(), 1, message.retained());
    }

    @Override
    public void close() throws IOException {
        publisher.close();
        subscriber.close();
        link.close();
        broker.close();
    }
}
