package io.tagwell.api.destination;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.settings.Problems;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A type of destination. A bundle offers it as an OSGi service, usually with {@code @Component}.
 *
 * <p>The host makes each call on a thread that it keeps for that destination, with the plugin's context class loader,
 * and gives it up after a minute. Whatever a call throws harms that destination alone.
 */
@ConsumerType
public interface DestinationFactory {
    /** Called once, when the plugin arrives. If it throws or takes ten seconds, the bundle is refused. */
    DestinationDescriptor descriptor();

    /** Checks what the declarations cannot, such as keys that exclude each other. Does no network I/O. */
    default void validate(DestinationSetup setup, Problems problems) {}

    /**
     * Connects. After a failure the host backs off and calls this again, for ever.
     *
     * @throws SetupException if the operator has something to mend
     * @throws UnavailableException if the other side is not there
     */
    Destination open(DestinationSetup setup, DestinationContext context) throws Exception;

    /**
     * Tries the connection for the operator, perhaps while the same record is open. The context's state is a scratch
     * one. Override this if opening twice would disturb the running instance.
     */
    default void check(DestinationSetup setup, DestinationContext context) throws Exception {
        open(setup, context).close();
    }
}
