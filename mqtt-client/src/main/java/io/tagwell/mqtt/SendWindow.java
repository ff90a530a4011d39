package io.tagwell.mqtt;

import io.tagwell.api.mqtt.Message;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Holds messages back, in order, so that the broker never has more unanswered than it takes. */
final class SendWindow {
    static final int MAX_OPEN = 1000;

    private final Queue<Waiting> waiting = new ArrayDeque<>();
    private final PahoSession session;
    private final boolean v5;
    private final int size;
    private int open;
    private int used;
    private boolean sending;

    private record Waiting(Message message, int expirySeconds, CompletableFuture<ReasonCode> answer) {}

    SendWindow(PahoSession session, boolean v5, int receiveMaximum) {
        this.session = session;
        this.v5 = v5;
        this.size = Math.min(receiveMaximum, MAX_OPEN);
    }

    CompletableFuture<ReasonCode> publish(Message message, int expirySeconds) {
        CompletableFuture<ReasonCode> answer = new CompletableFuture<>();
        synchronized (this) {
            waiting.add(new Waiting(message, expirySeconds, answer));
        }
        sendWhatFits();
        return answer;
    }

    /**
     * Before MQTT 5 a broker cannot state its limit. Mosquitto acknowledges the QoS 2 messages beyond it and then drops
     * them, and its limit may be 1, so such a message travels alone.
     */
    private int cost(Message message) {
        return switch (message.qos()) {
            case AT_MOST_ONCE -> 0;
            case AT_LEAST_ONCE -> 1;
            case EXACTLY_ONCE -> v5 ? 1 : size;
        };
    }

    /** One thread sends at a time, which keeps the order, and it holds no lock while it calls Paho. */
    @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the waiting message's own future.
    private void sendWhatFits() {
        synchronized (this) {
            if (sending) {
                return;
            }
            sending = true;
        }
        for (Waiting next = admit(); next != null; next = admit()) {
            Waiting sent = next;
            session.publish(sent.message(), sent.expirySeconds())
                    .whenComplete((code, failure) -> ended(sent, code, failure));
        }
    }

    private synchronized @Nullable Waiting admit() {
        Waiting next = waiting.peek();
        if (next == null || open == MAX_OPEN || used + cost(next.message()) > size) {
            sending = false;
            return null;
        }
        open++;
        used += cost(next.message());
        return waiting.remove();
    }

    private void ended(Waiting sent, ReasonCode code, @Nullable Throwable failure) {
        // The caller hears first, so that it can drop the connection before anything else overtakes a refused message.
        if (failure == null) {
            sent.answer().complete(code);
        } else {
            sent.answer().completeExceptionally(failure);
        }
        synchronized (this) {
            open--;
            used -= cost(sent.message());
        }
        sendWhatFits();
    }
}
