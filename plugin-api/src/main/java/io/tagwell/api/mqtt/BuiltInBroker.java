package io.tagwell.api.mqtt;

import io.tagwell.api.UnavailableException;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The hub's own broker, reached without a socket. The plugin calls it, on any thread. When the hub cannot store, a call
 * throws {@link UnavailableException} or its stage fails, and the instance stays open.
 */
@ProviderType
public interface BuiltInBroker {
    /**
     * Hands a message to the broker's subscribers. It is neither decoded nor delivered to destinations, so it cannot
     * loop. The stage completes once the message is on disk, in the order of the calls.
     */
    CompletionStage<Void> publish(Message message);

    /** Calls the listener, on one thread of this instance's, with each later match until the instance closes. */
    void subscribe(TopicFilter filter, Consumer<Message> listener);

    /** What the broker retains on a topic, counting all that was published before this call. Subscribe first. */
    Optional<Message> retained(String topic) throws UnavailableException, InterruptedException;

    /**
     * Leaves a message to be published when the instance closes, or after a crash when the hub starts, before any
     * plugin does. It is on disk when this returns, and may be published twice. An earlier will is published first.
     */
    void setWill(Message will) throws UnavailableException;

    /** Publishes the will now, if there is one, behind all that was published. A full disk does not stop it. */
    void publishWill();
}
