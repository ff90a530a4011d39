package io.tagwell.engine.decoders;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.value.Value;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.context.Counters;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.ingest.FutureOutcome;
import io.tagwell.engine.payload.DecoderRule;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.plugins.ConditionLog;
import io.tagwell.engine.plugins.Plugin;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.sources.Sources;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/** The plugin formats. Each has a cursor from the moment it is named or its plugin is seen, with or without the plugin. */
public final class Decoders {
    private static final Origin BUILT_IN = new Origin(Origin.Kind.DEVICE, "");
    private static final Settings NO_SECTION = new Settings() {
        @Override
        public <T> Optional<T> find(Setting<T> setting) {
            return Optional.empty();
        }
    };

    private static final class Slot {
        final Format format;
        volatile @Nullable DecoderRunner runner;

        Slot(Format format) {
            this.format = format;
        }
    }

    private final HubServices hub;
    private final Plugins plugins;
    private final Sources sources;
    private final boolean cursorsMayBeLost;
    private final Map<String, Slot> slots = new ConcurrentSkipListMap<>(String.CASE_INSENSITIVE_ORDER);
    private Set<String> named = Set.of();
    private volatile HubSettings settings = HubSettings.DEFAULTS;
    /** An interruption of the built-in broker could not be stored, and the decoders have yet to hear it. */
    private volatile boolean interruptionDue;

    private volatile boolean storing = true;

    /** @param cursorsMayBeLost whether a format without a cursor is to begin with all that the journal has */
    public Decoders(HubServices hub, Plugins plugins, Sources sources, boolean cursorsMayBeLost) throws IOException {
        this.cursorsMayBeLost = cursorsMayBeLost;
        this.hub = hub;
        this.plugins = plugins;
        this.sources = sources;
        for (String key : hub.state().keys(DecoderCursor.PREFIX)) {
            add(DecoderCursor.load(hub, key));
        }
        interrupt(true);
    }

    /** The last sequence that a stored cursor names, which the journal must never give out again. */
    public static long furthestCursor(StateStore state) throws IOException {
        return DecoderCursor.furthest(state);
    }

    /** See {@link DecoderCursor#passOver}. Call it before the decoders are opened. */
    public static void passOver(StateStore state, String format, long sequence) throws IOException {
        DecoderCursor.passOver(state, format, sequence);
    }

    /** Returns once each decoder that runs stands still past what is stored by now, or the time is up. */
    public Standstill standStill(Duration longest) {
        long tail = hub.journal().tail();
        Map<String, Halt> halts = new HashMap<>();
        slots.forEach((format, slot) -> {
            DecoderRunner runner = slot.runner;
            // The others would stand still for as long as one that fails is waited for.
            if (runner != null && !runner.isFailing()) {
                halts.put(format, runner.haltPast(tail));
            }
        });
        return new Standstill(new TreeSet<>(slots.keySet()), halts, Deadline.in(longest));
    }

    private void add(DecoderCursor cursor) {
        String name = cursor.format();
        boolean sparkplug = name.equalsIgnoreCase(SparkplugSettings.FORMAT);
        slots.put(
                name,
                new Slot(new Format(
                        cursor,
                        new ConditionLog(name, hub.events()),
                        new Counters(),
                        () -> sparkplug ? settings.sparkplug() : NO_SECTION)));
    }

    /** Keeps a format's messages for a plugin that is yet to be seen, unless its cursor has been discarded. */
    public synchronized void expect(String format) throws IOException {
        if (!slots.containsKey(format) && (cursorsMayBeLost || !DecoderCursor.hasExisted(hub.state(), format))) {
            add(DecoderCursor.create(hub, format, cursorsMayBeLost));
            slots.values().forEach(this::run);
        }
    }

    /** Call it before ingest gets the rules, so that no message of a new format precedes its cursor. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized void apply(HubSettings changed) throws IOException {
        settings = changed;
        Set<String> formats = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        plugins.decoders().forEach(plugin -> formats.add(plugin.type()));
        changed.ingest().decoders().stream()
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
                add(DecoderCursor.create(hub, format, cursorsMayBeLost));
            }
        }
        slots.values().forEach(this::run);
    }

    private @Nullable DecoderFactory factoryOf(Slot slot) {
        return plugins.decoder(slot.format.name()).map(Plugin::factory).orElse(null);
    }

    private void run(Slot slot) {
        DecoderFactory factory = factoryOf(slot);
        if (factory == null) {
            slot.format.condition().set(Condition.idle(true, slot.format.name(), null));
        } else if (slot.runner == null) {
            DecoderRunner runner = new DecoderRunner(hub, factory, slot.format, sources);
            slot.runner = runner;
            runner.start();
        }
    }

    /** Tells the decoders when the hub has stopped storing. Call it a few times a second. */
    public void tick() {
        boolean now = hub.ingest().admission().obstacle().isEmpty();
        boolean due = interruptionDue || (storing && !now);
        storing = now;
        interruptionDue = false;
        if (due) {
            interrupt(false);
        }
    }

    private void interrupt(boolean restart) {
        if (!slots.isEmpty()) {
            hub.ingest().inlet(BUILT_IN).interrupt(restart, () -> interruptionDue = true);
        }
    }

    /** Gives up the cursor of a format that no rule names and no plugin offers. False if there is no such format. */
    public synchronized boolean discard(String format) throws IOException {
        Slot slot = slots.get(format);
        if (slot == null || named.contains(format)) {
            return false;
        }
        slot.format.cursor().delete();
        slots.remove(format);
        return true;
    }

    /** See {@link Decoder#describe}. */
    public Optional<String> describe(String format, @Nullable String topic)
            throws IOException, SetupException, UnavailableException {
        return open(format).decoder().describe(topic);
    }

    /** See {@link Decoder#forget}. It returns once that is on disk, and false if the decoder knows no such device. */
    public boolean forget(String format, String topic) throws IOException, SetupException, UnavailableException {
        if (describe(format, topic).isEmpty()) {
            return false;
        }
        FutureOutcome outcome = new FutureOutcome();
        hub.ingest().inlet(Origin.REST).retire(format, topic, outcome);
        outcome.await();
        return true;
    }

    /** Makes a {@link Decoder#command} and sends it. Nothing if the decoder knows no such series. */
    public Optional<Command> command(String format, String topic, String field, Value value)
            throws IOException, SetupException, UnavailableException {
        DecoderRunner.Asked asked = open(format);
        if (!asked.upToDate()) {
            // Among the messages that wait may be a death, or a birth that gives the address to another metric.
            throw new UnavailableException(
                    "The plugin for " + format + " is behind with its messages, and a command is not kept for later");
        }
        return asked.decoder().command(topic, field, value);
    }

    private DecoderRunner.Asked open(String format) throws IOException, UnavailableException {
        Slot slot = slots.get(format);
        DecoderRunner runner = slot == null ? null : slot.runner;
        return (runner == null ? Optional.<DecoderRunner.Asked>empty() : runner.caughtUp())
                .orElseThrow(() -> new UnavailableException("The plugin for " + format + " is not running"));
    }

    public List<DecoderStatus> status() {
        return slots.values().stream()
                .map(slot -> slot.format)
                .map(format -> new DecoderStatus(
                        format.name(),
                        format.condition().current(),
                        format.cursor().backlog(),
                        format.counters().values()))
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
