package io.tagwell.engine.context;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.BuiltInBroker;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Feed;
import io.tagwell.engine.routing.Interest;
import io.tagwell.engine.routing.Routed;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One plugin instance's way to the built-in broker: it publishes into the journal, and subscribes by following it. */
final class BrokerAccess implements BuiltInBroker {
    private final HubServices hub;
    private final String id;
    private final Supplier<Inlet> inlets;
    /** Completions and messages run plugin code, which must never hold up the journal or the router. */
    private final PluginThread callbacks;

    private final List<Feed> feeds = new ArrayList<>();
    private PluginWills.@Nullable Will will;
    private boolean closed;

    BrokerAccess(HubServices hub, String id, Object plugin, Supplier<Inlet> inlets) {
        this.hub = hub;
        this.id = id;
        this.inlets = inlets;
        callbacks = new PluginThread("broker-" + id, plugin);
    }

    @Override
    public CompletionStage<Void> publish(Message message) {
        CompletableFuture<Void> result = new CompletableFuture<>();
        inlets.get().accept(message, new Outcome() {
            @Override
            @SuppressWarnings("NullAway") // A stage of Void completes with null.
            public void stored() {
                var unused = callbacks.submit(() -> result.complete(null));
            }

            @Override
            public void refused(String reason) {
                var unused = callbacks.submit(() -> result.completeExceptionally(new IllegalArgumentException(reason)));
            }

            @Override
            public void failed(IOException cause) {
                Exception unavailable = new UnavailableException(String.valueOf(cause.getMessage()));
                var unused = callbacks.submit(() -> result.completeExceptionally(unavailable));
            }
        });
        return result;
    }

    @Override
    public synchronized void subscribe(TopicFilter filter, Consumer<Message> listener) {
        if (closed) {
            return;
        }
        Feed feed;
        try {
            feed = hub.router()
                    .paused(now -> hub.router().open(id, new Interest(filter, Facet.PUBLISHED), now, Feed.ENDLESS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        feeds.add(feed);
        AtomicBoolean scheduled = new AtomicBoolean();
        Runnable wake = () -> {
            if (scheduled.compareAndSet(false, true)) {
                var unused = callbacks.submit(() -> {
                    scheduled.set(false);
                    return drain(feed, listener);
                });
            }
        };
        feed.onReady(wake);
        wake.run();
    }

    @Override
    public Optional<Message> retained(String topic) throws UnavailableException, InterruptedException {
        try {
            return hub.broker().await().retained(topic);
        } catch (IOException e) {
            throw new UnavailableException(String.valueOf(e.getMessage()), e);
        }
    }

    @Override
    public synchronized void setWill(Message next) throws UnavailableException {
        if (closed) {
            throw new UnavailableException("The instance is closed");
        }
        publishWill();
        try {
            will = hub.wills().declare(id, next);
        } catch (IOException e) {
            throw new UnavailableException("The will could not be stored: " + e.getMessage(), e);
        }
    }

    @Override
    public synchronized void publishWill() {
        if (will != null) {
            hub.wills().publish(will);
            will = null;
        }
    }

    private boolean drain(Feed feed, Consumer<Message> listener) throws IOException {
        for (Routed next = feed.poll(); next != null; next = feed.poll()) {
            feed.confirm(next.sequence(), 1);
            feed.keepAfter(next.sequence());
            try {
                listener.accept(((StoredMessage) next.record()).message());
            } catch (RuntimeException e) {
                hub.events()
                        .error(
                                id,
                                "The plugin failed on a message from the built-in broker: "
                                        + e.getClass().getName());
            }
        }
        return true;
    }

    synchronized void close() {
        closed = true;
        publishWill();
        feeds.forEach(Feed::close);
        callbacks.close();
    }
}
