package io.tagwell.broker.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.broker.packet.ClientPacket;
import io.tagwell.broker.packet.Protocol;
import io.tagwell.broker.packet.Reason;
import io.tagwell.broker.packet.ServerPacket;
import io.tagwell.broker.packet.Step;
import io.tagwell.engine.access.Clients;
import io.tagwell.engine.records.Envelope;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A client that keeps to the standard, and whose session outlives its connections. */
final class Device {
    /** A PUBLISH that it has passed on to its application. */
    record Got(String topic, String text, ServerPacket.Deliver packet) {}

    final List<Got> got = new ArrayList<>();
    final List<ServerPacket> heard = new ArrayList<>();
    boolean cleanStart;
    long expirySeconds = 3600;
    int keepAliveSeconds;
    ClientPacket.Wishes wishes = ClientPacket.Wishes.DEFAULT;
    ClientPacket.LastWill will;
    Clients.Issued credentials;

    /** Whether it answers what it is sent. */
    boolean acknowledging = true;

    private final Rig rig;
    private final String clientId;
    private final Protocol protocol;

    /** Each is a PUBLISH or, once that is received, its PUBREL. */
    private final Map<Integer, ClientPacket> unfinished = new LinkedHashMap<>();

    private final Set<Integer> held = new HashSet<>();
    private int lastPacketId;
    private Wire wire;

    private final class Wire implements Link {
        final Deque<ServerPacket> unread = new ArrayDeque<>();
        final Set<Integer> unanswered = new HashSet<>();
        Connection connection;
        boolean welcome;
        boolean blocked;
        boolean closed;

        @Override
        public InetAddress address() {
            return InetAddress.getLoopbackAddress();
        }

        @Override
        public void send(ServerPacket packet) {
            if (packet instanceof ServerPacket.Deliver deliver && deliver.qos() > 0) {
                assertThat(unanswered.add(deliver.packetId()))
                        .as("a packet id that is free")
                        .isTrue();
                assertThat(unanswered).hasSizeLessThanOrEqualTo(wishes.receiveMaximum());
            }
            if (!closed) {
                unread.add(packet);
            }
        }

        @Override
        public boolean isWritable() {
            return !blocked;
        }

        @Override
        public void setReading(boolean reading) {}

        @Override
        public void close() {
            closed = true;
        }
    }

    Device(Rig rig, String clientId, Protocol protocol) {
        this.rig = rig;
        this.clientId = clientId;
        this.protocol = protocol;
    }

    Device clean() {
        cleanStart = true;
        expirySeconds = 0;
        return this;
    }

    Device withWill(String topic, long delaySeconds) {
        will = new ClientPacket.LastWill(
                new Message(topic, "gone".getBytes(UTF_8), Qos.AT_LEAST_ONCE, false), Envelope.NONE, delaySeconds);
        return this;
    }

    /** Sends a CONNECT. A connection that it had stays open, as after a cut cable. */
    void dial() {
        ClientPacket.Connect connect = new ClientPacket.Connect(
                protocol,
                clientId,
                cleanStart,
                keepAliveSeconds,
                expirySeconds,
                wishes,
                credentials == null ? null : credentials.client().id(),
                credentials == null ? null : credentials.secret().getBytes(UTF_8),
                will);
        wire = new Wire();
        wire.connection = rig.exchange.admit(
                wire,
                connect,
                rig.exchange
                        .signIn(connect, wire.address())
                        .toCompletableFuture()
                        .join());
    }

    Device connect() {
        dial();
        rig.until(clientId + "'s CONNACK", () -> wire == null || wire.welcome);
        return this;
    }

    boolean isDialled() {
        return wire != null;
    }

    boolean isConnected() {
        return wire != null && wire.welcome;
    }

    void drop() {
        if (wire != null && wire.connection != null) {
            wire.connection.lost();
        }
        wire = null;
    }

    void forgetConnection() {
        wire = null;
    }

    void disconnect() {
        send(new ClientPacket.Disconnect(false, ClientPacket.ABSENT));
        rig.until(clientId + "'s end", () -> wire == null);
    }

    void block(boolean blocked) {
        if (isConnected()) {
            wire.blocked = blocked;
            wire.connection.writable();
        }
    }

    void send(ClientPacket packet) {
        if (packet instanceof ClientPacket.Ack ack && (ack.step() == Step.PUBACK || ack.step() == Step.PUBCOMP)) {
            wire.unanswered.remove(ack.packetId());
        }
        wire.connection.receive(packet);
    }

    Device subscribe(String filter, int qos) {
        subscribe(new ClientPacket.Request(filter, qos, false, false, 0), 0);
        return this;
    }

    Reason subscribe(ClientPacket.Request request, int identifier) {
        int before = all(ServerPacket.SubAck.class).size();
        send(new ClientPacket.Subscribe(1, List.of(request), identifier));
        rig.until(clientId + "'s SUBACK", () -> all(ServerPacket.SubAck.class).size() > before);
        return last(ServerPacket.SubAck.class).reasons().get(0);
    }

    /** Sends it now or when it is connected, without waiting. */
    void offer(String topic, String text, int qos, boolean retain, Envelope envelope) {
        // Few ids, so that they are soon used again.
        int id = unfinished.isEmpty() ? 1 : lastPacketId + 1;
        lastPacketId = id;
        ClientPacket packet = new ClientPacket.Publish(
                new Message(topic, text.getBytes(UTF_8), Qos.of(qos), retain), envelope, id, ClientPacket.ABSENT);
        if (qos > 0) {
            unfinished.put(id, packet);
        }
        if (isConnected()) {
            send(packet);
        }
    }

    void offer(String topic, String text, int qos) {
        offer(topic, text, qos, false, Envelope.NONE);
    }

    Device publish(String topic, String text, int qos) {
        offer(topic, text, qos);
        return finish();
    }

    Device retain(String topic, String text) {
        offer(topic, text, 1, true, Envelope.NONE);
        return finish();
    }

    /** Waits until all is acknowledged or the connection has ended, and subscribers have been offered it. */
    Device finish() {
        rig.until(clientId + "'s acknowledgments", () -> unfinished.isEmpty() || wire == null);
        rig.settle();
        return this;
    }

    int unfinished() {
        return unfinished.size();
    }

    void readAll() {
        read(Integer.MAX_VALUE);
    }

    void read(int packets) {
        for (int i = 0; i < packets && wire != null && !wire.unread.isEmpty(); i++) {
            take(wire.unread.remove());
        }
        if (wire != null && wire.closed && wire.unread.isEmpty()) {
            wire = null;
        }
    }

    private void take(ServerPacket packet) {
        heard.add(packet);
        if (packet instanceof ServerPacket.Welcome) {
            wire.welcome = true;
            List.copyOf(unfinished.values()).forEach(this::send);
        } else if (packet instanceof ServerPacket.Deliver deliver) {
            if (deliver.qos() < 2 || held.add(deliver.packetId())) {
                got.add(new Got(new String(deliver.topic(), UTF_8), new String(deliver.payload(), UTF_8), deliver));
            }
            if (deliver.qos() > 0 && acknowledging) {
                send(new ClientPacket.Ack(deliver.qos() == 1 ? Step.PUBACK : Step.PUBREC, deliver.packetId(), false));
            }
        } else if (packet instanceof ServerPacket.Answer answer) {
            answered(answer);
        }
    }

    private void answered(ServerPacket.Answer answer) {
        int id = answer.packetId();
        if (answer.step() == Step.PUBREL) {
            held.remove(id);
            send(new ClientPacket.Ack(Step.PUBCOMP, id, false));
        } else if (answer.step() == Step.PUBREC
                && (protocol != Protocol.V5 || !answer.reason().isFailure())) {
            ClientPacket release = new ClientPacket.Ack(Step.PUBREL, id, false);
            unfinished.put(id, release);
            send(release);
        } else {
            assertThat(unfinished.remove(id)).as("what %s answers", answer).isNotNull();
        }
    }

    /** Waits for so many messages, and gives the texts of all so far. */
    List<String> await(int count) {
        rig.until(count + " messages for " + clientId, () -> got.size() >= count);
        return texts();
    }

    List<String> texts() {
        return got.stream().map(Got::text).toList();
    }

    List<String> texts(String topic) {
        return got.stream()
                .filter(each -> each.topic().equals(topic))
                .map(Got::text)
                .toList();
    }

    <T> List<T> all(Class<T> type) {
        return heard.stream().filter(type::isInstance).map(type::cast).toList();
    }

    <T> T last(Class<T> type) {
        readAll();
        List<T> all = all(type);
        return all.get(all.size() - 1);
    }
}
