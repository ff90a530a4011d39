package io.tagwell.engine.decoders;

import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.mqtt.Message;
import io.tagwell.engine.context.HostContext;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.StoredPluginState;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.sources.Sources;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** A decoder's context, which sends its commands back the way a message came. */
final class CommandContext extends HostContext implements DecoderContext {
    private static final String SOURCE_PREFIX = "source:";

    private final Sources sources;

    CommandContext(HubServices hub, String format, Object plugin, Sources sources) {
        super(hub, format, plugin, new StoredPluginState(hub.state(), "decoder", format), Secrets.NONE);
        this.sources = sources;
    }

    @Override
    public CompletionStage<Void> send(String origin, Message command) {
        if (origin.startsWith(SOURCE_PREFIX)) {
            return CompletableFuture.allOf(sources.send(origin.substring(SOURCE_PREFIX.length()), command));
        }
        return builtInBroker().publish(command);
    }
}
