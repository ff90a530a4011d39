package io.tagwell.engine.decoders;

import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.plugins.ConditionLog;
import io.tagwell.engine.plugins.Plugin;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.sources.Sources;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The plugin formats. Each has a cursor from the moment it is named or its plugin is seen, with or without the plugin. */
public final class Decoders {
    private static final class Slot {
        final DecoderCursor cursor;
        final ConditionLog condition;
        volatile @Nullable DecoderRunner runner;

        Slot(DecoderCursor cursor, Events events) {
            this.cursor = cursor;
            this.condition = new ConditionLog(cursor.format(), events);
        }
    }

    private final HubServices hub;
    private final Plugins plugins;
    private final Sources sources;
    private final Map<String, Slot> slots = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
    private Set<String> named = Set.of();

    public Decoders(HubServices hub, Plugins plugins, Sources sources) throws IOException {
        this.hub = hub;
        this.plugins = plugins;
        this.sources = sources;
        for (String key : hub.state().keys(DecoderCursor.PREFIX)) {
            DecoderCursor cursor = DecoderCursor.load(hub, key);
            slots.put(cursor.format(), new Slot(cursor, hub.events()));
        }
    }

    /** Call it before ingest gets the rules, so that no message of a new format precedes its cursor. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized void apply(List<DecoderRule> rules) throws IOException {
        Set<String> formats = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        plugins.decoders().forEach(plugin -> formats.add(plugin.type()));
        rules.stream()
                .map(DecoderRule::format)
                .filter(f -> !DecoderRule.BUILT_IN_FORMATS.contains(f))
                .forEach(formats::add);
        named = formats;
        for (Slot slot : slots.values()) {
            DecoderRunner runner = slot.runner;
            if (runner != null && runner.factory() != factoryOf(slot)) {
                runner.awaitStop();
                slot.runner = null;
            }
        }
        for (String format : formats) {
            if (!slots.containsKey(format)) {
                slots.put(format, new Slot(DecoderCursor.create(hub, format), hub.events()));
            }
        }
        slots.values().forEach(this::run);
    }

    private @Nullable DecoderFactory factoryOf(Slot slot) {
        return plugins.decoder(slot.cursor.format()).map(Plugin::factory).orElse(null);
    }

    private void run(Slot slot) {
        DecoderFactory factory = factoryOf(slot);
        if (factory == null) {
            slot.condition.set(Condition.idle(true, slot.cursor.format(), null));
        } else if (slot.runner == null) {
            DecoderRunner runner = new DecoderRunner(hub, factory, slot.cursor, slot.condition, sources);
            slot.runner = runner;
            runner.start();
        }
    }

    /** Gives up the cursor of a format that no rule names and no plugin offers. False if there is no such format. */
    public synchronized boolean discard(String format) throws IOException {
        Slot slot = slots.get(format);
        if (slot == null || named.contains(format)) {
            return false;
        }
        slot.cursor.delete();
        slots.remove(format);
        return true;
    }

    public List<DecoderStatus> status() {
        return slots.values().stream()
                .map(slot -> new DecoderStatus(
                        slot.cursor.format(),
                        slot.condition.current(),
                        slot.cursor.feed().backlog()))
                .toList();
    }

    /** For stopping them all, side by side with others. */
    public List<Supervisor> running() {
        return slots.values().stream()
                .<Supervisor>map(slot -> slot.runner)
                .filter(Objects::nonNull)
                .toList();
    }
}
