package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.BuiltInBroker;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Settings;
import io.tagwell.plugin.sparkplug.internal.wire.HostState;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The hub's built-in broker. It has no connections, so a stay lasts from setting a will to publishing it. */
final class OwnBroker implements Uplink.Broker {
    private final Settings settings;
    private final BuiltInBroker broker;
    private @Nullable Consumer<Message> inbox;

    OwnBroker(Settings settings, BuiltInBroker broker) {
        this.settings = settings;
        this.broker = broker;
    }

    @Override
    public Uplink connect(BdSeq bdSeq, Consumer<Message> listener) throws Exception {
        bdSeq.save();
        List<String> states = EdgeSettings.primaryHost(settings)
                .map(host -> List.of(HostState.topic(host), HostState.legacyTopic(host)))
                .orElse(List.of());
        // A subscription lasts as long as the node, so later stays take it over.
        if (inbox == null) {
            subscribe(EdgeSettings.topic(settings, MessageType.NCMD, null).toString());
            subscribe(EdgeSettings.topic(settings, MessageType.DCMD, "#").toString());
            states.forEach(this::subscribe);
        }
        // What comes from now on waits here, since it is no older than what is retained.
        synchronized (this) {
            inbox = listener;
            for (String topic : states) {
                broker.retained(topic).ifPresent(listener);
            }
        }
        broker.setWill(bdSeq.death());
        return new Link();
    }

    private void subscribe(String filter) {
        broker.subscribe(TopicFilter.parse(filter), this::heard);
    }

    /** As on any subscription, the publisher's wish to have it retained is not passed on. */
    private synchronized void heard(Message message) {
        if (inbox != null) {
            inbox.accept(new Message(message.topic(), message.payload(), message.qos(), false));
        }
    }

    private final class Link implements Uplink {
        private final CompletableFuture<Exception> ended = new CompletableFuture<>();

        /** Fails for good with the first message that is not stored. */
        private CompletableFuture<?> stored = CompletableFuture.completedFuture(true);

        @Override
        public int maxPacketBytes() {
            return settings.find(EdgeSettings.MAX_PACKET_BYTES)
                    .filter(bytes -> bytes < Message.MAX_PAYLOAD_BYTES)
                    .orElse(Message.MAX_PAYLOAD_BYTES);
        }

        @Override
        public void publish(Message message) {
            CompletableFuture<?> one = broker.publish(message)
                    .whenComplete((done, failure) -> {
                        if (failure != null) {
                            ended.complete(new UnavailableException(
                                    "The built-in broker did not take a message: " + failure.getMessage(), failure));
                        }
                    })
                    .toCompletableFuture();
            stored = CompletableFuture.allOf(stored, one);
        }

        @Override
        public CompletableFuture<?> roundTrip() {
            return stored;
        }

        @Override
        public CompletableFuture<Exception> ended() {
            return ended;
        }

        @Override
        public void close(boolean born) {
            broker.publishWill();
        }
    }
}
