package io.tagwell.api.destination;

import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An open connection to the outside. One host thread makes every call, one at a time: first {@link #options}, then
 * {@link #committed} and {@link #write} in any number, and last {@link #close}.
 *
 * <p>If a call throws or outlasts its deadline, the host shows why in the status, closes the instance, backs off and
 * opens another. The rows that were not confirmed wait on disk meanwhile.
 */
@ConsumerType
public interface Destination extends AutoCloseable {
    /**
     * Writes a batch. The stage completes, on any thread, when the other side has the rows for good: the host then
     * forgets them.
     *
     * <p>If this throws, or the stage fails or outlasts {@link DeliveryOptions#writeTimeout()}, the host closes the
     * instance, backs off, opens another and sends again from the first batch that was not confirmed. It ignores
     * whatever completes afterwards. No exception discards a row: only a {@link Rejection} sets one aside.
     */
    CompletionStage<WriteResult> write(Batch batch) throws Exception;

    /** How the host should feed this instance. */
    default DeliveryOptions options() {
        return DeliveryOptions.DEFAULT;
    }

    /**
     * For exactly once: the {@link Batch#lastPosition()} that this destination committed together with the lane's
     * rows. Asked before the lane's first write. The host sends only what follows it, unless the position is not from
     * this hub's journal.
     *
     * <p>A destination that answers must not commit past a row that it rejects before the host has that rejection:
     * see {@link WriteResult#rolledBack}.
     */
    default Optional<Position> committed(Lane lane) throws Exception {
        return Optional.empty();
    }

    /**
     * Releases everything, and ends the threads that it started. Writes may be pending: they will be sent again. The
     * host waits five seconds, and only logs a failure. If an earlier call is stuck, the host interrupts it and calls
     * this on another thread.
     */
    @Override
    default void close() throws Exception {}
}
