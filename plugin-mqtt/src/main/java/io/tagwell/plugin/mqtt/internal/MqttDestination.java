package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.Severity;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.HangUpException;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.ReasonCode;
import io.tagwell.mqtt.Receiver;
import io.tagwell.mqtt.Welcome;
import io.tagwell.mqtt.WireText;
import java.util.Comparator;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** Publishes rows over one connection. When that fails, the host closes this and opens another. */
final class MqttDestination implements Destination {
    static final String ROLE = "destination";

    private final MqttConnection connection;
    private final Welcome welcome;
    private final LoopGuard guard;
    private final DestinationContext context;
    private final DeliveryOptions options;
    private final int maxPacketBytes;
    private final Set<Write> unconfirmed = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    private MqttDestination(
            MqttConnection connection,
            Welcome welcome,
            LoopGuard guard,
            DestinationSetup setup,
            DestinationContext context) {
        this.connection = connection;
        this.welcome = welcome;
        this.guard = guard;
        this.context = context;
        options = RowMessages.options(setup);
        this.maxPacketBytes = Math.min(
                welcome.maximumPacketBytes(),
                setup.settings().find(Keys.MAX_PACKET_BYTES).orElse(Integer.MAX_VALUE));
    }

    static Outlet outlet(DestinationSetup setup, DestinationContext context) {
        BrokerDefinition broker = new BrokerDefinition(setup.settings());
        return new Outlet(
                context.id(), BrokerAddress.resolve(broker), broker.clientId(context, ROLE), setup.subscriptions());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The stage only reports.
    static MqttDestination open(DestinationSetup setup, DestinationContext context, Wiring wiring) throws Exception {
        BrokerDefinition broker = new BrokerDefinition(setup.settings());
        ConnectOptions options = broker.options(context, ROLE);
        MqttConnection connection = new MqttConnection(options, Receiver.NONE);
        LoopGuard guard = new LoopGuard(wiring, outlet(setup, context), context.state());
        try {
            guard.join(connection::abort);
            if (!options.cleanSession()) {
                emptySession(options);
            }
            Welcome welcome = connection.connect();
            Birth.announce(broker, connection, welcome, context);
            MqttDestination destination = new MqttDestination(connection, welcome, guard, setup, context);
            setup.subscriptions().forEach(destination::warnOfLimits);
            connection.ended().thenAccept(destination::lost);
            return destination;
        } catch (Exception e) {
            guard.close();
            connection.close();
            throw e;
        }
    }

    /**
     * A kept session may hold the packet ids of QoS 2 exchanges that broke off, and the broker would take new messages
     * with those ids for repeats, and drop them. It holds nothing of worth: the host sends unconfirmed rows again.
     */
    private static void emptySession(ConnectOptions options)
            throws SetupException, UnavailableException, InterruptedException {
        try (MqttConnection clean =
                new MqttConnection(options.withCleanSession().withWill(null), Receiver.NONE)) {
            clean.connect();
        }
    }

    private void warnOfLimits(Subscription subscription) {
        String start = "Subscription " + subscription.name() + ": the broker ";
        if (subscription.settings().get(Keys.QOS).level() > welcome.maximumQos().level()) {
            context.event(
                    Severity.WARNING,
                    start + "takes at most QoS " + welcome.maximumQos().level() + ", so rows go at that");
        }
        if (subscription.settings().get(Keys.RETAIN) && !welcome.retainAvailable()) {
            context.event(Severity.WARNING, start + "retains nothing, so rows go without Retain");
        }
    }

    @Override
    public DeliveryOptions options() {
        return options;
    }

    @Override
    public CompletionStage<WriteResult> write(Batch batch) throws SetupException {
        guard.verify(batch);
        Write write = new Write(batch.size());
        unconfirmed.add(write);
        for (int i = 0; i < batch.size(); i++) {
            write.send(i, RowMessages.of(batch.row(i), batch.subscription(), context));
        }
        // The connection may have ended before this write was there to be failed.
        if (connection.ended().isDone()) {
            write.result.completeExceptionally(explain(connection.ended().join()));
        }
        return write.result;
    }

    private void lost(Exception cause) {
        Exception explained = explain(cause);
        unconfirmed.forEach(write -> write.result.completeExceptionally(explained));
        if (!closed) {
            context.fail(explained);
        }
    }

    /** Before MQTT 5, hanging up is a broker's only way to refuse a message, and it looks like any other outage. */
    private Exception explain(Exception cause) {
        Optional<Sent> largest =
                unconfirmed.stream().map(write -> write.largest).max(Comparator.comparingLong(Sent::bytes));
        if (!(cause instanceof HangUpException)
                || largest.isEmpty()
                || largest.get().bytes() == 0) {
            return cause;
        }
        return new UnavailableException(
                cause.getMessage() + ". If this repeats, a row is probably too large for the broker, or its topic is"
                        + " forbidden there. The largest on its way was "
                        + largest.get().bytes() + " bytes, for '"
                        + largest.get().topic()
                        + "'. Set MaxPacketBytes to the broker's limit to make larger rows dead letters.",
                cause);
    }

    @Override
    public void close() {
        closed = true;
        connection.close();
        guard.close();
    }

    private record Sent(String topic, long bytes) {}

    /** One batch on its way. A failure reaches it through {@link #lost}, since each one ends the connection. */
    @SuppressWarnings("FutureReturnValueIgnored")
    private final class Write {
        private final CompletableFuture<WriteResult> result = new CompletableFuture<>();
        private final Queue<Rejection> rejections = new ConcurrentLinkedQueue<>();
        private final AtomicInteger unanswered;
        private volatile Sent largest = new Sent("", 0);
        private volatile boolean needsRoundTrip;

        Write(int rows) {
            unanswered = new AtomicInteger(rows);
        }

        void send(int row, Message wanted) {
            Message message = welcome.fit(wanted);
            long bytes = connection.packetBytes(message);
            Optional<String> fault = WireText.topicFault(message.topic());
            if (fault.isPresent()) {
                reject(RowMessages.illegalTopic(row, fault.get()));
            } else if (bytes > maxPacketBytes) {
                reject(new Rejection(
                        row,
                        "The row is too large: its packet has " + bytes + " bytes, and the broker takes "
                                + maxPacketBytes));
            } else if (RowMessages.isSparkplugCommand(message.topic())) {
                sendCommand(row, message);
            } else {
                if (bytes > largest.bytes()) {
                    largest = new Sent(message.topic(), bytes);
                }
                if (message.qos() == Qos.AT_MOST_ONCE) {
                    needsRoundTrip = true;
                }
                connection.publish(message).thenAccept(answer -> answered(row, message.topic(), answer));
            }
        }

        /** One that may have arrived has ended the connection, and with it this write. */
        private void sendCommand(int row, Message message) {
            connection.command(message).whenComplete((answer, failure) -> {
                if (failure == null) {
                    answered(row, message.topic(), answer);
                } else if (!connection.ended().isDone()) {
                    reject(new Rejection(row, "The broker is slow to answer, and a command is not kept for later"));
                }
            });
        }

        private void answered(int row, String topic, ReasonCode answer) {
            if (!answer.refused()) {
                settled();
                return;
            }
            String reason = "The broker refused the message on '" + topic + "': " + answer;
            if (answer.lasting()) {
                reject(new Rejection(row, reason));
            } else {
                connection.abort(new UnavailableException(reason));
            }
        }

        private void reject(Rejection rejection) {
            rejections.add(rejection);
            settled();
        }

        private void settled() {
            if (unanswered.decrementAndGet() > 0) {
                return;
            }
            if (needsRoundTrip) {
                connection.roundTrip().thenRun(this::confirm);
            } else {
                confirm();
            }
        }

        private void confirm() {
            unconfirmed.remove(this);
            result.complete(WriteResult.acceptedExcept(rejections.stream()
                    .sorted(Comparator.comparingInt(Rejection::row))
                    .toList()));
        }
    }
}
