package io.tagwell.api.decoder;

import io.tagwell.api.PluginContext;
import io.tagwell.api.mqtt.Message;
import java.util.concurrent.CompletionStage;
import org.osgi.annotation.versioning.ProviderType;

/** What the host offers an open decoder. */
@ProviderType
public interface DecoderContext extends PluginContext {
    /**
     * Sends a command, such as a rebirth request, to the broker that a message came from. The stage fails if that
     * source is not running: a command is never kept for later.
     *
     * @param origin a {@link ReceivedMessage#origin()}
     */
    CompletionStage<Void> send(String origin, Message command);
}
