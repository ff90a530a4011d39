package io.tagwell.testkit;

import io.tagwell.api.mqtt.BuiltInBroker;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.TopicFilter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Stands for the hub's own broker. */
public final class RecordingBroker implements BuiltInBroker {
    private record Listener(TopicFilter filter, Consumer<Message> consumer) {}

    private final Queue<Message> published = new ConcurrentLinkedQueue<>();
    private final List<Listener> listeners = new CopyOnWriteArrayList<>();

    private final Map<String, Message> retained = new ConcurrentHashMap<>();

    private @Nullable Message will;

    RecordingBroker() {}

    @Override
    public CompletionStage<Void> publish(Message message) {
        published.add(message);
        keep(message);
        return CompletableFuture.completedStage(null);
    }

    @Override
    public void subscribe(TopicFilter filter, Consumer<Message> listener) {
        listeners.add(new Listener(filter, listener));
    }

    @Override
    public Optional<Message> retained(String topic) {
        return Optional.ofNullable(retained.get(topic)).filter(message -> message.payload().length > 0);
    }

    @Override
    public synchronized void setWill(Message next) {
        publishWill();
        will = next;
    }

    @Override
    public synchronized void publishWill() {
        if (will != null) {
            published.add(will);
            keep(will);
            will = null;
        }
    }

    /** What the hub would publish if the instance went now. */
    public synchronized Optional<Message> will() {
        return Optional.ofNullable(will);
    }

    private void keep(Message message) {
        if (message.retained()) {
            retained.put(message.topic(), message);
        }
    }

    /** What the plugin has published, in order. */
    public List<Message> published() {
        return List.copyOf(published);
    }

    /** Hands the plugin's listeners a message from some other client, on the caller's thread. */
    public void deliver(Message message) {
        keep(message);
        for (Listener listener : listeners) {
            if (listener.filter().matches(message.topic())) {
                listener.consumer().accept(message);
            }
        }
    }
}
