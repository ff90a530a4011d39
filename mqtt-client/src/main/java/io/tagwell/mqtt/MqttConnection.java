package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.UnconfirmedException;
import io.tagwell.api.mqtt.BrokerSettings.Version;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One connection to a broker. It never reconnects: make another, with a fresh will if need be. Any thread may call it,
 * and whoever made it closes it, however it ended.
 *
 * <p>Paho runs the session and the requests. The socket under it is ours, and so are arriving messages and keep-alive:
 * {@link PacketReader} and {@link PahoSession} say why. Futures complete on the connection's threads and must not block
 * them. They fail with what {@link #ended} gives.
 */
public final class MqttConnection implements AutoCloseable {
    private static final long GOODBYE_MILLIS = 1500;
    private static final long POLL_MILLIS = 100;
    private static final int WITH_WILL = 4;

    private final ConnectOptions options;
    private final boolean v5;
    private final Receiver receiver;
    private final Link link = new Link();
    private final Outbox outbox = new Outbox();
    private final PahoSession session;
    private final CommandSender commands;
    private final List<Thread> threads = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final CompletableFuture<Exception> ended = new CompletableFuture<>();
    private final CountDownLatch readerDone = new CountDownLatch(1);
    private volatile @Nullable Welcome welcome;
    private volatile @Nullable SendWindow window;
    private volatile boolean closing;
    private @Nullable Thread delivering;

    /** Runs once the broker is reached, just before it hears who is calling. */
    public interface BeforeLogin {
        void run() throws IOException;
    }

    private interface Work {
        void run() throws Exception;
    }

    public MqttConnection(ConnectOptions options, Receiver receiver) {
        this.options = options;
        this.v5 = options.version() == Version.V5;
        this.receiver = receiver;
        this.session = new PahoSession(options, outbox, this::newThread, this::broke);
        this.commands = new CommandSender(this, this::publishPerishable, this::newThread);
    }

    /** Returns once the broker has accepted. A kept session's messages may reach the receiver before that. */
    public Welcome connect() throws SetupException, UnavailableException, InterruptedException {
        return connect(() -> {});
    }

    public Welcome connect(BeforeLogin beforeLogin) throws SetupException, UnavailableException, InterruptedException {
        long deadline = System.nanoTime() + options.timeout().toNanos();
        try {
            Link.Streams streams = link.open(options.endpoint(), deadline);
            beforeLogin.run();
            CompletableFuture<ReasonCode> ready = session.connect();
            spawn(() -> read(streams.in()));
            spawn(() -> write(streams.out()));
            ready.get(Link.millisUntil(deadline), TimeUnit.MILLISECONDS);
            return requireNonNull(welcome);
        } catch (IOException | TimeoutException | ExecutionException e) {
            abort(Failures.connecting(options.endpoint(), e));
            if (failure.get() instanceof SetupException setup) {
                throw setup;
            }
            throw unavailable();
        }
    }

    /**
     * Sends a message after those before it, as the broker's Receive Maximum allows. The caller keeps to the broker's
     * other limits, with {@link Welcome#fit} and {@link #packetBytes}, and bounds how many are waiting.
     *
     * @return the broker's answer. At QoS 0 there is none, and success says only that a later {@link #roundTrip} will
     *     travel behind the message.
     */
    public CompletableFuture<ReasonCode> publish(Message message) {
        return requireNonNull(window, "Not connected").publish(message, Paho.NO_EXPIRY);
    }

    /**
     * Sends a message that must arrive soon or never, and completes within four seconds, once the broker has read it.
     * It fails with an {@link UnconfirmedException} if the message may have arrived, and otherwise has not been sent.
     */
    public CompletableFuture<ReasonCode> command(Message command) {
        return commands.send(command);
    }

    /** {@link #command}, waited for. */
    public void awaitCommand(Message command) throws SetupException, UnavailableException, InterruptedException {
        ReasonCode answer;
        try {
            answer = command(command).get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof UnavailableException known
                    ? known
                    : new UnconfirmedException("Sending the command failed: " + e.getCause(), e);
        }
        if (answer.refused()) {
            throw new SetupException("The broker refused the command on " + command.topic() + ": " + answer);
        }
    }

    private CompletableFuture<ReasonCode> publishPerishable(Message message) {
        link.discardUnsentOnClose();
        return requireNonNull(window, "Not connected").publish(message, CommandSender.EXPIRY_SECONDS);
    }

    /** The size of the packet that would carry this message. */
    public long packetBytes(Message message) {
        int header = 2 + (message.qos() == Qos.AT_MOST_ONCE ? 0 : 2) + (v5 ? 1 : 0);
        return Packets.size((long) header + message.topic().getBytes(UTF_8).length + message.payload().length);
    }

    /**
     * Completes when the broker has answered a ping, and so has read all that was sent before it. The ping can overtake
     * a publish that is still queued, so wait for the publishes first.
     */
    public CompletableFuture<@Nullable Void> roundTrip() {
        return outbox.ping();
    }

    /** Gives the QoS that was granted, or a refusal. One filter a packet, since some brokers take only a few. */
    public CompletableFuture<ReasonCode> subscribe(String filter, Qos qos) {
        return session.subscribe(filter, qos);
    }

    public CompletableFuture<ReasonCode> unsubscribe(String filter) {
        return session.unsubscribe(filter);
    }

    /**
     * Waits for an answer for the connect timeout, not counting the time for which the receiver holds up reading.
     *
     * @param request for the message, such as {@code the filter 'a/#'}
     */
    public <T> T await(CompletableFuture<T> answer, String request) throws UnavailableException, InterruptedException {
        long left = options.timeout().toMillis();
        while (left > 0) {
            try {
                return answer.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException notYet) {
                left -= isDelivering() ? 0 : POLL_MILLIS;
            } catch (ExecutionException e) {
                throw unavailable();
            }
        }
        throw new UnavailableException(
                options.endpoint() + " did not acknowledge " + request + " within ConnectTimeout");
    }

    /** Completes with the cause when the connection is lost, aborted or closed. */
    public CompletableFuture<Exception> ended() {
        return ended;
    }

    /** Drops the connection at once, as a network fault would. It still has to be closed. */
    public void abort(Exception cause) {
        if (failure.compareAndSet(null, cause)) {
            link.cut();
            ended.complete(cause);
            outbox.fail(cause);
            session.fail(cause);
        }
    }

    /**
     * Sends the acknowledgments that are due, takes leave and ends the threads, within three seconds. The broker then
     * publishes the will, if there is one: its readers want to know that we are gone, whatever the reason.
     */
    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        synchronized (this) {
            closing = true;
            if (delivering != null) {
                delivering.interrupt();
            }
        }
        try {
            if (window != null && failure.get() == null) {
                takeLeave();
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        abort(closed());
        session.stop();
        commands.stop();
        try {
            long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(GOODBYE_MILLIS);
            for (Thread thread : threads) {
                if (thread != Thread.currentThread()) {
                    thread.join(Link.millisUntil(deadline));
                }
            }
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Waits for the broker to close first: closing on unread input resets the link, and may lose our last packets. */
    private void takeLeave() throws InterruptedException {
        if (options.will() == null) {
            outbox.add(Packets.of(Packets.DISCONNECT));
        } else if (v5) {
            outbox.add(Packets.of(Packets.DISCONNECT, WITH_WILL));
        }
        outbox.finish();
        readerDone.await(GOODBYE_MILLIS, TimeUnit.MILLISECONDS);
    }

    private void write(OutputStream out) throws InterruptedException {
        try {
            outbox.writeTo(out);
        } catch (IOException e) {
            // What the broker said before it hung up, a TLS alert or a DISCONNECT, is the better reason.
            readerDone.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
            broke(e);
        }
    }

    private void read(InputStream in) throws InterruptedException {
        PacketReader reader = new PacketReader(in, v5, options.maxPacketBytes(), new Gate(), outbox);
        try {
            greeted(reader.connack());
            while (failure.get() == null) {
                handle(reader.next());
            }
        } catch (IOException e) {
            broke(e);
        } finally {
            readerDone.countDown();
        }
    }

    private void greeted(byte[] connack) throws IOException {
        if (connack.length < 2) {
            throw new ProtocolException("its CONNACK is malformed");
        }
        ReasonCode code = ReasonCode.ofConnect(connack[1] & 0xFF);
        if (code.refused()) {
            abort(Failures.refused(options, code));
            return;
        }
        Welcome accepted = Welcome.read(connack, v5, options.keepAliveSeconds());
        int keepAliveMillis = accepted.keepAliveSeconds() * 1000;
        link.failAfterSilence(keepAliveMillis * 3 / 2, outbox::uploadMoved);
        if (keepAliveMillis > 0) {
            outbox.pingEvery(Duration.ofMillis(keepAliveMillis / 2));
        }
        welcome = accepted;
        window = new SendWindow(session, v5, accepted.receiveMaximum());
        session.accepted();
    }

    private void handle(PacketReader.Control packet) throws IOException {
        byte[] body = packet.body();
        switch (packet.type()) {
            case Packets.PUBACK, Packets.PUBREC, Packets.PUBCOMP, Packets.SUBACK, Packets.UNSUBACK ->
                session.answered(packet.type(), body);
            case Packets.PUBREL -> {
                if (body.length < 2) {
                    throw new ProtocolException("it sent a malformed packet");
                }
                outbox.add(Packets.of(Packets.PUBCOMP, body[0], body[1]));
            }
            case Packets.PINGRESP -> outbox.pingAnswered();
            case Packets.DISCONNECT ->
                abort(Failures.disconnected(options.endpoint(), new ReasonCode(body.length > 0 ? body[0] & 0xFF : 0)));
            default -> throw new ProtocolException("it sent an unexpected packet, of type " + packet.type());
        }
    }

    private void broke(Throwable cause) {
        if (closing) {
            abort(closed());
        } else {
            abort(
                    window == null
                            ? Failures.connecting(options.endpoint(), cause)
                            : Failures.lost(options.endpoint(), cause));
        }
    }

    private Exception closed() {
        return new UnavailableException("The connection to " + options.endpoint() + " was closed");
    }

    private UnavailableException unavailable() {
        Exception cause = requireNonNull(failure.get());
        return cause instanceof UnavailableException known
                ? known
                : new UnavailableException(String.valueOf(cause.getMessage()), cause);
    }

    private void spawn(Work work) {
        newThread(() -> {
                    try {
                        work.run();
                    } catch (Exception | Error e) {
                        broke(e);
                    }
                })
                .start();
    }

    private Thread newThread(Runnable work) {
        Thread thread = new Thread(work, "mqtt-" + options.clientId() + "-" + threads.size());
        thread.setDaemon(true);
        threads.add(thread);
        return thread;
    }

    private synchronized boolean isDelivering() {
        return delivering != null;
    }

    /** Lets {@link #close} interrupt the reader only while it is in the receiver, and passes nothing on afterwards. */
    private final class Gate implements Receiver {
        @Override
        public void message(Message message, Runnable acknowledge) {
            pass(() -> receiver.message(message, acknowledge));
        }

        @Override
        public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge) {
            pass(() -> receiver.skipped(start, payloadBytes, reason, acknowledge));
        }

        private void pass(Work delivery) {
            synchronized (MqttConnection.this) {
                if (closing || failure.get() != null) {
                    return;
                }
                delivering = Thread.currentThread();
            }
            try {
                delivery.run();
            } catch (Exception e) {
                if (!closing) {
                    broke(e);
                }
            } finally {
                synchronized (MqttConnection.this) {
                    delivering = null;
                }
            }
        }
    }
}
