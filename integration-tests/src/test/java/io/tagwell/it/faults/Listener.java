package io.tagwell.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;

/** A subscriber with a saved session. It subscribes once and never again, so a broker that forgets it loses messages. */
final class Listener implements AutoCloseable {
    interface Receiver {
        void receive(String topic, byte[] payload) throws IOException;
    }

    private final Set<Integer> unreleased = new HashSet<>();
    private final Repeater reading;
    private volatile boolean subscribed;

    Listener(int port, String filter, Receiver receiver) {
        reading = new Repeater("listener", Duration.ofMillis(100), () -> {
            try (Wire wire = new Wire(port)) {
                wire.connect("listener", false);
                if (!subscribed) {
                    wire.subscribe(filter);
                }
                while (true) {
                    take(wire, wire.read(), receiver);
                }
            }
        });
    }

    private void take(Wire wire, Wire.Packet packet, Receiver receiver) throws IOException {
        if (packet.type() == Wire.SUBACK) {
            subscribed = true;
        } else if (packet.type() == Wire.PUBREL) {
            int id = packet.number();
            unreleased.remove(id);
            wire.answer(Wire.PUBCOMP, id);
        } else if (packet.type() == Wire.PUBLISH) {
            String topic = new String(packet.bytes(packet.number()), UTF_8);
            int id = packet.qos() == 0 ? 0 : packet.number();
            if (packet.qos() < 2 || unreleased.add(id)) {
                receiver.receive(topic, packet.bytes(packet.body().remaining()));
            }
            if (packet.qos() > 0) {
                wire.answer(packet.qos() == 1 ? Wire.PUBACK : Wire.PUBREC, id);
            }
        }
    }

    boolean isSubscribed() {
        return subscribed;
    }

    @Override
    public void close() {
        reading.close();
    }
}
