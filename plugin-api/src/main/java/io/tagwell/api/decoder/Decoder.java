package io.tagwell.api.decoder;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.value.Value;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Turns one format's messages into samples. One host thread makes every call.
 *
 * <p>What it emits must depend only on its snapshot and the calls since, with a message's arrival as "now": after a
 * crash the host opens it at the snapshot, repeats all calls but {@link #idle}, and discards the samples, events and
 * counts that it already has.
 *
 * <p>An exception from {@link #decode} refuses that message, and one from {@link #describe} or {@link #command} goes to
 * whoever asked. After any other failure, an {@link Error} or a call that hangs, the host shows why in the status, backs
 * off and opens another decoder at the snapshot. No message is skipped.
 */
@ConsumerType
public interface Decoder extends AutoCloseable {
    /**
     * Decodes one message. If it throws, the message goes to the reject feed, its samples are dropped, and the next
     * one follows.
     */
    void decode(ReceivedMessage message, SampleSink samples) throws Exception;

    /**
     * Messages from this origin may have been missed, at this place among the others: its session was lost, or the hub
     * could not store them.
     *
     * @param origin a {@link ReceivedMessage#origin()}
     */
    default void interrupted(String origin, long timeMicros, SampleSink samples) throws Exception {}

    /** The hub was down, and its broker with it. Devices could send nothing, but nor could they leave their wills. */
    default void restarted(String origin, long timeMicros, SampleSink samples) throws Exception {
        interrupted(origin, timeMicros, samples);
    }

    /**
     * An administrator has retired a device, at this place among the messages: drop what is remembered of it.
     *
     * @param topic one that {@link #describe} knew
     */
    default void forget(String topic, long timeMicros, SampleSink samples) throws Exception {}

    /** Called a few times a second while no message waits, for timeouts. These calls are not repeated after a crash. */
    default void idle(long nowMicros, SampleSink samples) throws Exception {}

    /** Everything that it remembers, such as births. The larger it is, the more rarely the host asks for it. */
    default byte[] snapshot() throws Exception {
        return new byte[0];
    }

    /** The types and instances that it knows of. Asked for after opening, and after {@link SampleSink#worldChanged}. */
    default Optional<DeclaredWorld> world() throws Exception {
        return Optional.empty();
    }

    /**
     * What it knows of the devices, as a JSON object for the REST API.
     *
     * @param topic the samples' topic of the one device to describe in full, or null for a list of them all
     * @return nothing if it knows no such device
     */
    default Optional<String> describe(@Nullable String topic) throws Exception {
        return Optional.empty();
    }

    /**
     * Makes the message that writes a value to the device behind a series. The host sends it, at once or not at all.
     *
     * @return nothing if it knows no such series
     * @throws IllegalArgumentException if the series cannot take the value
     * @throws SetupException if the settings do not allow it
     * @throws UnavailableException if the device is not there now
     */
    default Optional<Command> command(String topic, String field, Value value) throws Exception {
        return Optional.empty();
    }

    /** The host waits five seconds, and only logs a failure. */
    @Override
    default void close() throws Exception {}
}
