package io.tagwell.api.source;

import io.tagwell.api.PluginContext;
import io.tagwell.api.Status;
import io.tagwell.api.mqtt.Message;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What the host offers a running source. The plugin calls it, on threads of its own: {@link #store} and {@link #refuse}
 * on one at a time, and the rest on any. When the hub cannot store, the message is not acknowledged, and so stays with
 * the other side.
 */
@ProviderType
public interface SourceContext extends PluginContext {
    /**
     * Stores a message. Call it from one thread at a time, in the order of arrival. It blocks while many messages are
     * pending or the disk is full, which is the source's back-pressure.
     *
     * <p>{@code acknowledge} runs once the message is on disk, or its refusal is. Acknowledgments run in order, on a
     * thread that the host keeps for this source. If storing fails, neither this one nor any later one runs: the host
     * closes the source and opens it again, so that the other side sends them anew.
     *
     * @return false if the source is being stopped, and the message was not taken
     */
    boolean store(Message message, Runnable acknowledge) throws InterruptedException;

    /**
     * As {@link #store}, for a message that the source itself will not take: it goes to the reject feed.
     *
     * @param message with as much of the payload as was read
     * @param payloadBytes the whole payload's size
     */
    boolean refuse(Message message, long payloadBytes, String reason, Runnable acknowledge) throws InterruptedException;

    /**
     * Says that messages may have been missed, after those stored so far: the connection of a clean session has ended,
     * or the other side no longer has the session. Decoders then doubt what they know of this source's devices.
     */
    void interrupted();

    /** Why the hub takes no messages now, such as a full disk, or nothing if it does. Cheap enough to poll. */
    Optional<String> storageFault();

    /** Shows what the source is doing, and why if it is a fault. Any thread may call it. A change is an event. */
    void status(Status status, @Nullable String detail);

    /** Adds one to a counter that the status and the metrics show, such as {@code reconnects}. */
    void count(String counter);
}
