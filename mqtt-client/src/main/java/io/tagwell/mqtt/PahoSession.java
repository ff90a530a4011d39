package io.tagwell.mqtt;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.BrokerSettings.Version;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.eclipse.paho.mqttv5.common.packet.MqttDataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Runs Paho for one connection: it writes the requests, numbers them and sees each exchange through. It is fed only
 * plain successes, because it drops the connection over a refusing PUBREC and over reason codes that it does not know.
 * The broker's real answers are kept here, and joined to the requests as Paho completes them.
 */
final class PahoSession {
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Map<Integer, ReasonCode> answers = new ConcurrentHashMap<>();
    private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
    private final ConnectOptions options;
    private final boolean v5;
    private final PahoSocket socket;
    private final Consumer<Throwable> onFailure;
    private final ScheduledThreadPoolExecutor threads;
    private volatile @Nullable Paho paho;
    private volatile @Nullable Exception failure;

    private interface Request {
        void send(Paho paho, Paho.Completion completion) throws Exception;
    }

    PahoSession(ConnectOptions options, Outbox outbox, ThreadFactory threadFactory, Consumer<Throwable> onFailure) {
        this.options = options;
        this.v5 = options.version() == Version.V5;
        this.socket = new PahoSocket(outbox);
        this.onFailure = onFailure;
        // One each to connect, read, write and call back.
        this.threads = new ScheduledThreadPoolExecutor(4, threadFactory);
    }

    /** Sends the CONNECT. Completes once the broker has {@linkplain #accepted accepted} and Paho takes requests. */
    synchronized CompletableFuture<ReasonCode> connect() {
        CompletableFuture<ReasonCode> ready = new CompletableFuture<>();
        try {
            paho = v5 ? new PahoV5(options.clientId(), threads) : new PahoV3(options.clientId(), threads);
            ready = request((client, completion) -> client.connect(options, socket, completion));
            if (!ready.isDone()) {
                socket.awaitFirstPacket(PATIENCE);
            }
        } catch (Exception e) {
            onFailure.accept(e);
            ready.completeExceptionally(e);
        }
        return ready;
    }

    void accepted() {
        socket.feed(v5 ? Packets.of(Packets.CONNACK, 0, 0, 0) : Packets.of(Packets.CONNACK, 0, 0));
    }

    CompletableFuture<ReasonCode> publish(Message message, int expirySeconds) {
        return request((client, completion) -> client.publish(message, expirySeconds, completion));
    }

    CompletableFuture<ReasonCode> subscribe(String filter, Qos qos) {
        return request((client, completion) -> client.subscribe(filter, qos, completion));
    }

    CompletableFuture<ReasonCode> unsubscribe(String filter) {
        return request((client, completion) -> client.unsubscribe(filter, completion));
    }

    private CompletableFuture<ReasonCode> request(Request request) {
        Exchange exchange = new Exchange();
        open.add(exchange);
        Exception cause = failure;
        if (cause != null) {
            open.remove(exchange);
            return CompletableFuture.failedFuture(cause);
        }
        try {
            request.send(requireNonNull(paho), exchange);
        } catch (Exception e) {
            exchange.failed(e);
        }
        return exchange.answer;
    }

    /** Takes the broker's answer to a request. */
    void answered(int type, byte[] body) throws IOException {
        if (body.length < (type == Packets.SUBACK ? 3 : 2)) {
            throw new ProtocolException("it sent a malformed packet");
        }
        int id = ByteBuffer.wrap(body).getShort() & 0xFFFF;
        ReasonCode code = new ReasonCode(type == Packets.PUBCOMP ? 0 : firstCode(type, body));
        if (code.refused() || type == Packets.SUBACK) {
            answers.put(id, code);
        }
        socket.feed(
                switch (type) {
                    case Packets.PUBREC -> Packets.ack(code.refused() ? Packets.PUBCOMP : Packets.PUBREC, id);
                    case Packets.SUBACK -> v5 ? Packets.of(type, id >> 8, id, 0, 0) : Packets.of(type, id >> 8, id, 0);
                    case Packets.UNSUBACK -> v5 ? Packets.of(type, id >> 8, id, 0, 0) : Packets.ack(type, id);
                    default -> Packets.ack(type, id);
                });
    }

    private int firstCode(int type, byte[] body) throws IOException {
        if (v5 && (type == Packets.SUBACK || type == Packets.UNSUBACK)) {
            DataInputStream in = new DataInputStream(new ByteArrayInputStream(body, 2, body.length - 2));
            in.skipNBytes(MqttDataTypes.readVariableByteInteger(in).getValue());
            return in.readUnsignedByte();
        }
        return body.length > 2 ? body[2] & 0xFF : 0;
    }

    /** Fails every request that is open, and every later one. */
    void fail(Exception cause) {
        failure = cause;
        open.forEach(exchange -> exchange.answer.completeExceptionally(cause));
    }

    /** After {@link #fail}: ends Paho's input, at which it stops its threads. */
    synchronized void stop() {
        socket.close();
        threads.shutdown();
    }

    private final class Exchange implements Paho.Completion {
        private final CompletableFuture<ReasonCode> answer = new CompletableFuture<>();

        @Override
        public void done(int packetId) {
            open.remove(this);
            answer.complete(Objects.requireNonNullElse(answers.remove(packetId), ReasonCode.SUCCESS));
        }

        @Override
        public void failed(Throwable cause) {
            onFailure.accept(cause);
        }
    }
}
