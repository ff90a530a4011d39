package io.tagwell.it.faults;

import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Publishes one signal to the hub's broker, and knows which numbers were acknowledged. At QoS 1 it never sends a number
 * again, and at QoS 2 only as the protocol demands, so every repeat downstream is the hub's own.
 */
final class Device implements AutoCloseable {
    /** Few packet ids, so that one which the hub wrongly remembers is soon met again. */
    private static final int PACKET_IDS = 32;

    private final Signal signal;
    private final int port;
    private final BitSet acknowledged = new BitSet();
    private final Map<Integer, Integer> inFlight = new LinkedHashMap<>();
    private final Repeater reading;
    private final Repeater sending;
    private Wire wire;
    private int sent;
    private int place;
    private boolean paused = true;

    Device(Signal signal, int port, int perSecond) {
        this.signal = signal;
        this.port = port;
        reading = new Repeater(signal + " reader", Duration.ofMillis(100), this::converse);
        sending = new Repeater(signal + " sender", Duration.ofSeconds(2).dividedBy(perSecond), () -> {
            sendNext();
            sendNext();
        });
    }

    private void converse() throws IOException {
        try (Wire opened = new Wire(port)) {
            resume(opened, opened.connect(signal.name(), signal.qos == 1));
            while (true) {
                Wire.Packet packet = opened.read();
                if (packet.type() == Wire.PUBLISH) {
                    obey(packet);
                } else if (packet.type() != Wire.SUBACK) {
                    take(packet.type(), packet.number());
                }
            }
        } finally {
            synchronized (this) {
                wire = null;
            }
        }
    }

    private synchronized void resume(Wire opened, boolean sessionPresent) throws IOException {
        wire = opened;
        place = 0;
        if (signal == Signal.SPARKPLUG) {
            wire.subscribe("spBv1.0/+/NCMD/+");
        }
        if (!sessionPresent) {
            inFlight.clear();
        }
        for (Map.Entry<Integer, Integer> each : inFlight.entrySet()) {
            if (acknowledged.get(each.getValue())) {
                wire.answer(Wire.PUBREL, each.getKey());
            } else {
                wire.publish(signal.topic, signal.payload(each.getValue(), 0), signal.qos, each.getKey(), true);
            }
        }
    }

    /** The only command that it gets is the hub's request for a rebirth. */
    private synchronized void obey(Wire.Packet command) throws IOException {
        beBornAgain();
        if (command.qos() == 1) {
            command.bytes(command.number());
            wire.answer(Wire.PUBACK, command.number());
        }
    }

    private synchronized void take(int type, int id) throws IOException {
        acknowledged.set(inFlight.get(id));
        if (type == Wire.PUBREC) {
            wire.answer(Wire.PUBREL, id);
        } else {
            inFlight.remove(id);
        }
    }

    private synchronized void sendNext() throws IOException {
        int id = sent % PACKET_IDS + 1;
        if (wire != null && !paused && !inFlight.containsKey(id)) {
            inFlight.put(id, ++sent);
            wire.publish(signal.wireTopic(place), signal.payload(sent, place++), signal.qos, id, false);
        }
    }

    /** Makes its next message a birth, as on a new connection. */
    synchronized void beBornAgain() {
        place = 0;
    }

    synchronized void pause(boolean pause) {
        paused = pause;
    }

    synchronized boolean isIdle() {
        return wire != null && inFlight.isEmpty();
    }

    synchronized int sent() {
        return sent;
    }

    synchronized BitSet acknowledged() {
        return (BitSet) acknowledged.clone();
    }

    @Override
    public void close() {
        reading.close();
        sending.close();
    }
}
