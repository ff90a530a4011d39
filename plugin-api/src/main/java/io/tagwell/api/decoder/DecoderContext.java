package io.tagwell.api.decoder;

import io.tagwell.api.PluginContext;
import io.tagwell.api.settings.Settings;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What the host offers an open decoder. The plugin calls it, on any thread. A command that cannot be sent fails its
 * stage, and decoding goes on. What it publishes to the built-in broker may use the disk's reserve.
 */
@ProviderType
public interface DecoderContext extends PluginContext {
    /**
     * Sends a command, such as a rebirth request, to the broker that a message came from. The stage fails if that
     * source is not running: a command is never kept for later.
     */
    CompletionStage<Void> send(Command command);

    /** The format's section of {@code settings.config} as it is now. It has no values if the format has no section. */
    Settings settings();

    /** Why the hub takes no messages now, such as a full disk, or nothing if it does. Cheap enough to poll. */
    Optional<String> storageFault();

    /** Adds one to a counter that the status and the metrics show. */
    void count(String counter);
}
