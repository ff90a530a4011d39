package io.tagwell.engine.decoders;

import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Settings;
import io.tagwell.engine.context.HostContext;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.StoredPluginState;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.sources.Sources;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;

/** An open decoder's context. While messages are replayed, their events and counts are not made a second time. */
final class FormatContext extends HostContext implements DecoderContext {
    private static final String SOURCE_PREFIX = "source:";
    private static final long STORE_SECONDS = 4;

    private final HubServices hub;
    private final Format format;
    private final Sources sources;
    private volatile boolean replaying;

    FormatContext(HubServices hub, Format format, Object plugin, Sources sources) {
        super(
                hub,
                format.name(),
                plugin,
                new StoredPluginState(hub.state(), "decoder", format.name()),
                Secrets.NONE,
                () -> hub.ingest().reserveInlet(new Origin(Origin.Kind.PLUGIN, format.name())));
        this.hub = hub;
        this.format = format;
        this.sources = sources;
    }

    /** A device may come back under another client ID, so all clients of the built-in broker are one origin. */
    static String nameOf(Origin origin) {
        return switch (origin.kind()) {
            case SOURCE -> SOURCE_PREFIX + origin.id();
            case REST -> "rest";
            default -> BrokerSettings.BUILT_IN;
        };
    }

    void setReplaying(boolean now) {
        replaying = now;
    }

    @Override
    protected boolean isMuted() {
        return replaying || isClosed();
    }

    @Override
    public CompletionStage<Void> send(Command command) {
        if (command.origin().startsWith(SOURCE_PREFIX)) {
            return CompletableFuture.allOf(
                    sources.send(command.origin().substring(SOURCE_PREFIX.length()), command.message()));
        }
        return builtInBroker().publish(command.message());
    }

    /** Sends a write to a device, soon or never. The built-in broker drops one that the disk has held up. */
    CompletableFuture<?> command(Command command) {
        if (command.origin().startsWith(SOURCE_PREFIX)) {
            return sources.command(command.origin().substring(SOURCE_PREFIX.length()), command.message());
        }
        return builtInBroker()
                .publish(command.message())
                .toCompletableFuture()
                .orTimeout(STORE_SECONDS, TimeUnit.SECONDS);
    }

    @Override
    public Settings settings() {
        return format.settings().get();
    }

    @Override
    public Optional<String> storageFault() {
        return hub.ingest().admission().obstacle();
    }

    @Override
    public void count(String counter) {
        if (!isMuted()) {
            format.counters().increment(counter);
        }
    }
}
