package io.tagwell.api.source;

import io.tagwell.api.SetupException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.settings.Settings;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A running source. To stop it the host first takes no more of its messages, then lets pending acknowledgments run,
 * then calls {@link #retire} if the record changed or went, and last {@link #close}.
 *
 * <p>The host makes each call on a thread that it keeps for this source, with the plugin's context class loader. A
 * failure of {@link #send} or {@link #command} goes to whoever asked, and the source stays open. One of {@link #retire}
 * or {@link #close} does not keep it from stopping.
 */
@ConsumerType
public interface Source extends AutoCloseable {
    /**
     * Gives up, as best it can, what the other side keeps for this source and its successor will not want, such as
     * subscriptions. Not called when the hub stops, the plugin is swapped or the record is disabled.
     *
     * @param successor the record's new settings, or nothing if it was deleted
     */
    default void retire(Optional<Settings> successor) throws Exception {}

    /**
     * Sends a decoder's answer to where a message came from, such as a rebirth request, which does no harm if a slow
     * link delays it. It is never kept for a later connection.
     */
    default void send(Message answer) throws Exception {
        throw new SetupException("This type of source cannot send");
    }

    /**
     * Sends a write to a device, within a few seconds or never, and returns once the other side has it. Any exception
     * but the one named here says that it was not sent.
     *
     * @throws io.tagwell.api.UnconfirmedException if it may have arrived
     */
    default void command(Message command) throws Exception {
        throw new SetupException("This type of source cannot send commands");
    }

    /** Disconnects, and ends the threads that it started. The host waits five seconds, and only logs a failure. */
    @Override
    void close() throws Exception;
}
