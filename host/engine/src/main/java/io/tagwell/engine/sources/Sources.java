package io.tagwell.engine.sources;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.engine.config.SourceConfig;
import io.tagwell.engine.context.ConnectionCheck;
import io.tagwell.engine.context.Counters;
import io.tagwell.engine.context.HostContext;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.ScratchPluginState;
import io.tagwell.engine.context.StoredPluginState;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.plugins.ConditionLog;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.records.Origin;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The configured sources. A change of configuration restarts only those that it touches. */
public final class Sources {
    static final String STATE_KIND = "source";

    private static final class Slot {
        final ConditionLog condition;
        final Counters counters = new Counters(SourceIntake.STORED, SourceIntake.REFUSED);
        volatile SourceConfig config;
        volatile @Nullable SourceRunner runner;

        Slot(SourceConfig config, Events events) {
            this.config = config;
            this.condition = new ConditionLog(config.id(), events);
        }
    }

    private final HubServices hub;
    private final Map<String, Slot> slots = new ConcurrentSkipListMap<>();

    public Sources(HubServices hub) {
        this.hub = hub;
    }

    /** One call at a time. */
    public void apply(List<SourceConfig> configs) {
        Map<String, SourceConfig> wanted =
                configs.stream().collect(Collectors.toMap(SourceConfig::id, config -> config));
        List<Slot> stopping = new ArrayList<>();
        slots.forEach((id, slot) -> {
            if (beginStop(slot.runner, wanted.get(id))) {
                stopping.add(slot);
            }
        });
        for (Slot slot : stopping) {
            requireNonNull(slot.runner).awaitStop();
            slot.runner = null;
        }
        for (String id : List.copyOf(slots.keySet())) {
            if (!wanted.containsKey(id)) {
                forget(id);
            }
        }
        configs.forEach(this::run);
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean beginStop(@Nullable SourceRunner runner, @Nullable SourceConfig next) {
        SourceConfig.Binding binding = next == null ? null : next.binding();
        if (runner == null
                || (next != null && next.enabled() && runner.binding().equals(binding))) {
            return false;
        }
        if (next == null) {
            runner.retireFor(Optional.empty());
        } else if (binding != null
                && binding.factory() == runner.binding().factory()
                && !binding.equals(runner.binding())) {
            runner.retireFor(Optional.of(binding.settings()));
        }
        runner.requestStop();
        return true;
    }

    private void forget(String id) {
        slots.remove(id);
        hub.ingest().inlet(new Origin(Origin.Kind.SOURCE, id)).interrupt(() -> {});
        try {
            new StoredPluginState(hub.state(), STATE_KIND, id).clear();
        } catch (IOException e) {
            hub.events().warn(id, "The deleted source's state could not be removed: " + e.getMessage());
        }
        hub.events().info(id, "Deleted");
    }

    private void run(SourceConfig config) {
        Slot slot = slots.computeIfAbsent(config.id(), id -> new Slot(config, hub.events()));
        slot.config = config;
        SourceConfig.Binding binding = config.binding();
        if (!config.enabled() || binding == null) {
            slot.condition.set(Condition.idle(config.enabled(), config.type(), config.error()));
        } else if (slot.runner == null) {
            SourceRunner runner =
                    new SourceRunner(hub, config.id(), binding, secretsOf(binding), slot.condition, slot.counters);
            slot.runner = runner;
            runner.start();
        }
    }

    private static Secrets secretsOf(SourceConfig.Binding binding) {
        return Secrets.of(Stream.of(binding.settings()));
    }

    public List<SourceStatus> status() {
        Optional<String> obstacle = hub.ingest().admission().obstacle();
        return slots.values().stream()
                .map(slot -> {
                    SourceConfig config = slot.config;
                    List<String> warnings = Stream.concat(config.warnings().stream(), obstacle.stream())
                            .toList();
                    return new SourceStatus(
                            config.id(),
                            config.name(),
                            config.type(),
                            slot.condition.current(),
                            warnings,
                            slot.counters.values());
                })
                .toList();
    }

    /** Tries a record's connection, leaving the running source alone. */
    public ConnectionCheck check(String id, SourceConfig.Binding binding) {
        Secrets secrets = secretsOf(binding);
        try (HostContext context = new HostContext(hub, id, binding.factory(), new ScratchPluginState(), secrets)) {
            return ConnectionCheck.of(
                    binding.factory(), secrets, () -> binding.factory().check(binding.settings(), context));
        }
    }

    /** Sends a decoder's answer through a source. It fails at once if that is not open. */
    public CompletableFuture<?> send(String id, Message answer) {
        return use(id, source -> source.send(answer));
    }

    /** The same for a write to a device, which arrives soon or never. */
    public CompletableFuture<?> command(String id, Message command) {
        return use(id, source -> source.command(command));
    }

    private CompletableFuture<?> use(String id, SourceRunner.Sending sending) {
        return Optional.ofNullable(slots.get(id))
                .map(slot -> slot.runner)
                .flatMap(runner -> runner.send(sending))
                .orElseGet(() -> CompletableFuture.failedFuture(
                        new UnavailableException("The source " + id + " is not running")));
    }

    /** For stopping them all, side by side with others. */
    public List<Supervisor> running() {
        return slots.values().stream()
                .<Supervisor>map(slot -> slot.runner)
                .filter(Objects::nonNull)
                .toList();
    }
}
