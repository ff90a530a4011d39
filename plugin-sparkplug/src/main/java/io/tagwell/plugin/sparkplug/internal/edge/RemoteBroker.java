package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.settings.Settings;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.HangUpException;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.ReasonCode;
import io.tagwell.mqtt.Receiver;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/** A broker that is reached over MQTT. */
record RemoteBroker(BrokerDefinition definition, Settings settings, PluginContext context) implements Uplink.Broker {
    static final String ROLE = "edge-node";

    @Override
    public Uplink connect(BdSeq bdSeq, Consumer<Message> inbox) throws Exception {
        ConnectOptions options =
                definition.options(context, ROLE).withCleanSession().withWill(bdSeq.death());
        MqttConnection connection = new MqttConnection(options, new Listener(inbox));
        try {
            int stated = connection.connect(bdSeq::save).maximumPacketBytes();
            subscribe(connection);
            // Retained STATE messages are in by the time of the answer.
            connection.await(connection.roundTrip(), "a ping");
            return new Link(
                    connection,
                    bdSeq,
                    Math.min(
                            stated, settings.find(EdgeSettings.MAX_PACKET_BYTES).orElse(stated)));
        } catch (Exception e) {
            connection.close();
            throw e;
        }
    }

    private void subscribe(MqttConnection connection)
            throws SetupException, UnavailableException, InterruptedException {
        require(connection, EdgeSettings.topic(settings, MessageType.NCMD, null).toString());
        // The node can do without the two that are not required, so an access list need not have them.
        ask(connection, EdgeSettings.topic(settings, MessageType.DCMD, "#").toString());
        String host = EdgeSettings.primaryHost(settings).orElse(null);
        if (host != null) {
            ReasonCode current = ask(connection, HostState.topic(host));
            if (ask(connection, HostState.legacyTopic(host)).refused() && current.refused()) {
                throw refusal(HostState.topic(host), current);
            }
        }
    }

    private void require(MqttConnection connection, String filter)
            throws SetupException, UnavailableException, InterruptedException {
        ReasonCode answer = ask(connection, filter);
        if (answer.refused()) {
            throw refusal(filter, answer);
        }
    }

    private SetupException refusal(String filter, ReasonCode answer) {
        return new SetupException("The broker at " + definition.host() + " refused the subscription to '" + filter
                + "', which the node needs: " + answer);
    }

    private static ReasonCode ask(MqttConnection connection, String filter)
            throws UnavailableException, InterruptedException {
        return connection.await(connection.subscribe(filter, Qos.AT_LEAST_ONCE), "the filter '" + filter + "'");
    }

    private record Listener(Consumer<Message> inbox) implements Receiver {
        @Override
        public void message(Message message, Runnable acknowledge) {
            inbox.accept(message);
            acknowledge.run();
        }

        @Override
        public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge) {
            acknowledge.run();
        }
    }

    private static final class Link implements Uplink {
        /** Smaller packets than this are no broker's reason to hang up. */
        private static final int SUSPECT_BYTES = 1024;

        private static final long LEAVE_MILLIS = 1000;

        private final MqttConnection connection;
        private final BdSeq bdSeq;
        private final int maxPacketBytes;
        private final CompletableFuture<Exception> ended;
        private volatile long largest;

        /** Messages queue in the client and pings do not, so a ping must wait for this or it may overtake them. */
        private CompletableFuture<?> written = CompletableFuture.completedFuture(true);

        Link(MqttConnection connection, BdSeq bdSeq, int maxPacketBytes) {
            this.connection = connection;
            this.bdSeq = bdSeq;
            this.maxPacketBytes = maxPacketBytes;
            ended = connection.ended().thenApply(this::explain);
        }

        private Exception explain(Exception cause) {
            return cause instanceof HangUpException && largest > SUSPECT_BYTES
                    ? new UnavailableException(
                            cause.getMessage()
                                    + ". If this repeats, set MaxPacketBytes to the broker's limit: the largest packet had "
                                    + largest + " bytes.",
                            cause)
                    : cause;
        }

        @Override
        public int maxPacketBytes() {
            return maxPacketBytes;
        }

        @Override
        public void publish(Message message) {
            largest = Math.max(largest, connection.packetBytes(message));
            written = CompletableFuture.allOf(written, connection.publish(message));
        }

        @Override
        public CompletableFuture<?> roundTrip() {
            return written.thenCompose(all -> connection.roundTrip());
        }

        @Override
        public CompletableFuture<Exception> ended() {
            return ended;
        }

        @Override
        public void close(boolean born) {
            if (born) {
                publish(bdSeq.death());
                awaitWritten();
            }
            connection.close();
        }

        private void awaitWritten() {
            try {
                written.get(LEAVE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (ExecutionException | TimeoutException e) {
                // The will says the same.
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
