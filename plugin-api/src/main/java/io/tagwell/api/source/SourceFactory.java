package io.tagwell.api.source;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Settings;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A type of source. A bundle offers it as an OSGi service, usually with {@code @Component}.
 *
 * <p>The host makes each call on a thread that it keeps for that source, with the plugin's context class loader, and
 * gives it up after a minute. Whatever a call throws harms that source alone.
 */
@ConsumerType
public interface SourceFactory {
    /** Called once, when the plugin arrives. If it throws or takes ten seconds, the bundle is refused. */
    SourceDescriptor descriptor();

    /** Checks what the declarations cannot. Does no network I/O. */
    default void validate(Settings settings, Problems problems) {}

    /**
     * Starts the source, without waiting for its connection. From here on it connects and reconnects by itself, and
     * reports its status. If this throws, the host backs off and calls it again.
     */
    Source open(Settings settings, SourceContext context) throws Exception;

    /**
     * Tries the connection for the operator, perhaps while the same record is open, without disturbing that.
     *
     * @throws SetupException if the operator has something to mend
     * @throws UnavailableException if the other side is not there
     */
    void check(Settings settings, PluginContext context) throws Exception;
}
