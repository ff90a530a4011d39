package io.tagwell.api.mqtt;

import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.osgi.annotation.versioning.ProviderType;

/** The hub's own broker, reached without a socket. Any thread may call it. */
@ProviderType
public interface BuiltInBroker {
    /**
     * Hands a message to the broker's subscribers. It is neither decoded nor delivered to destinations, so it cannot
     * loop. The stage completes once the message is on disk, in the order of the calls.
     */
    CompletionStage<Void> publish(Message message);

    /** Calls the listener, on one thread of this instance's, with each later match until the instance closes. */
    void subscribe(TopicFilter filter, Consumer<Message> listener);
}
