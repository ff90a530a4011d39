package io.tagwell.engine.delivery;

import io.tagwell.api.Status;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.config.BackpressureMode;
import io.tagwell.engine.config.DestinationConfig;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.LastWarning;
import io.tagwell.engine.context.StoredPluginState;
import io.tagwell.engine.delivery.lanes.SubscriptionFlow;
import io.tagwell.engine.delivery.lanes.SubscriptionStatus;
import io.tagwell.engine.delivery.lanes.Surroundings;
import io.tagwell.engine.delivery.store.Claims;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.plugins.ConditionLog;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.template.TokenTemplate;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One destination id: its subscriptions' cursors, which last until they are discarded, and its pump, which runs while
 * its record and its plugin allow. {@link Deliveries} changes it, one change at a time.
 */
final class Outlet {
    static final String STATE_KIND = "destination";

    private static final long MESSAGES_PER_CAPACITY = 1000;

    private final HubServices hub;
    private final Surroundings around;
    private final Claims.Users addressUsers = new Claims.Users();
    private final String id;
    private final ConditionLog condition;
    private final Map<String, SubscriptionFlow> flows = new ConcurrentSkipListMap<>();
    private final LongAdder deliveredRows = new LongAdder();
    private volatile @Nullable Instant lastDelivery;
    private volatile @Nullable DestinationConfig config;
    private volatile boolean recordsKnown;
    private volatile @Nullable Pump pump;
    private boolean pumpStopping;

    Outlet(Surroundings around, String id) {
        this.around = around;
        this.hub = around.hub();
        this.id = id;
        condition = new ConditionLog(id, hub.events());
    }

    void load(SubscriptionRecord record) throws IOException {
        flows.put(record.name(), SubscriptionFlow.open(around, record, addressUsers));
    }

    /**
     * The first step of a change. New subscriptions begin before old ones end, so that renaming one leaves no gap.
     *
     * @param next null if the configuration has no such record
     * @param through what a subscription that has left the configuration may still send
     * @param withPast whether a subscription that has no cursor is also to get all that the journal still has
     */
    void begin(@Nullable DestinationConfig next, boolean known, long through, boolean withPast) throws IOException {
        config = next;
        recordsKnown = known;
        Pump running = pump;
        if (running != null
                && (next == null || !next.enabled() || !running.binding().equals(next.binding()))) {
            running.requestStop(flow -> isOrphan(flow) && flow.owes(through));
            pumpStopping = true;
        }
        for (DestinationConfig.Entry entry : entries()) {
            Selection selection = entry.selection();
            if (selection != null && !flows.containsKey(entry.name())) {
                flows.put(
                        entry.name(),
                        SubscriptionFlow.create(around, id, entry.name(), selection, addressUsers, withPast));
            }
        }
    }

    /** The second step. It follows the first even if that failed. */
    void awaitStopped() {
        Pump running = pump;
        if (running != null && pumpStopping) {
            running.awaitStop();
            pump = null;
            pumpStopping = false;
        }
    }

    /** The last step. */
    void finish(long through, HubSettings.Queueing queue) throws IOException {
        DestinationConfig current = config;
        for (SubscriptionFlow flow : flows.values()) {
            if (current != null) {
                boolean drops = current.backpressureMode() == BackpressureMode.DROP_OLDEST;
                flow.limit(
                        drops ? queue.channelCapacity() * MESSAGES_PER_CAPACITY : Long.MAX_VALUE,
                        queue.heldRowsPerInstance());
            }
            if (isOrphan(flow) && !flow.owes(through) && !flow.keepsRows()) {
                discard(flow);
            }
        }
        if (pump != null) {
            return;
        }
        for (DestinationConfig.Entry entry : entries()) {
            SubscriptionFlow flow = flows.get(entry.name());
            if (flow != null && entry.selection() != null) {
                flow.select(entry.selection());
            }
        }
        DestinationConfig.Binding binding = current == null ? null : current.binding();
        if (current == null) {
            condition.set(new Condition(
                    Status.STOPPED,
                    recordsKnown
                            ? "Its record is no longer in bridge.config. The backlog waits until it is discarded or given to another subscription."
                            : "bridge.config cannot be read. The backlog waits."));
        } else if (!current.enabled() || binding == null) {
            condition.set(Condition.idle(current.enabled(), current.type(), current.error()));
        } else {
            for (BoundSubscription subscription : binding.subscriptions()) {
                flow(subscription.name()).orElseThrow().describeAtStart();
            }
            Pump started = new Pump(around, this, binding, secretsOf(binding));
            pump = started;
            started.start();
        }
    }

    static Secrets secretsOf(DestinationConfig.Binding binding) {
        return Secrets.of(Stream.concat(
                Stream.of(binding.settings()), binding.subscriptions().stream().map(BoundSubscription::settings)));
    }

    private List<DestinationConfig.Entry> entries() {
        DestinationConfig current = config;
        return current == null || current.subscriptions() == null ? List.of() : current.subscriptions();
    }

    /** Whether the configuration is known not to name it. */
    boolean isOrphan(SubscriptionFlow flow) {
        DestinationConfig current = config;
        boolean namesKnown = recordsKnown && (current == null || current.subscriptions() != null);
        return namesKnown && entries().stream().noneMatch(entry -> entry.name().equals(flow.name()));
    }

    void discard(SubscriptionFlow orphan) throws IOException {
        orphan.delete();
        forget(orphan);
    }

    void forget(SubscriptionFlow orphan) {
        flows.remove(orphan.name());
    }

    /** Whether nothing is left of it. Its plugin's state is then deleted too. */
    boolean retireIfEmpty() throws IOException {
        if (config != null || !flows.isEmpty()) {
            return false;
        }
        new StoredPluginState(hub.state(), STATE_KIND, id).clear();
        hub.state().commit(new Changes().deletePrefix(Claims.prefix(id)));
        hub.events().info(id, "Deleted");
        return true;
    }

    /** Shares {@code MaxBacklogBytes} out among the subscriptions, by the size of their backlogs. */
    void limitBacklog() throws IOException {
        DestinationConfig current = config;
        long limit = current == null ? Long.MAX_VALUE : current.maxBacklogBytes();
        Map<SubscriptionFlow, Long> sizes = new HashMap<>();
        for (SubscriptionFlow flow : flows.values()) {
            sizes.put(flow, limit == Long.MAX_VALUE ? 0 : flow.measureBacklog(limit));
        }
        long total = sizes.values().stream().mapToLong(Long::longValue).sum();
        sizes.forEach((flow, bytes) ->
                flow.limitBytes(total <= limit ? Long.MAX_VALUE : Math.round((double) bytes / total * limit)));
    }

    /** What the model lacks of all that the subscriptions name. */
    Optional<String> modelFault() throws IOException {
        List<String> faults = new ArrayList<>();
        for (SubscriptionFlow flow : flows.values()) {
            String fault = flow.scope().fault();
            if (fault != null && !isOrphan(flow)) {
                faults.add("The subscription " + flow.name() + " waits: " + fault);
            }
        }
        return faults.isEmpty() ? Optional.empty() : Optional.of(String.join("\n", faults));
    }

    void delivered(int rows) {
        deliveredRows.add(rows);
        lastDelivery = hub.clock().instant();
    }

    String id() {
        return id;
    }

    ConditionLog condition() {
        return condition;
    }

    Optional<Pump> pump() {
        return Optional.ofNullable(pump);
    }

    Optional<SubscriptionFlow> flow(String name) {
        return Optional.ofNullable(flows.get(name));
    }

    Collection<SubscriptionFlow> flows() {
        return flows.values();
    }

    DestinationStatus status() throws IOException {
        DestinationConfig current = config;
        List<String> warnings = new ArrayList<>(current == null ? List.of() : current.warnings());
        LastWarning.read(
                        new StoredPluginState(hub.state(), STATE_KIND, id),
                        hub.clock().instant())
                .ifPresent(warnings::add);
        List<SubscriptionStatus> subscriptions = new ArrayList<>();
        for (SubscriptionFlow flow : flows.values()) {
            SubscriptionStatus status = flow.status(isOrphan(flow));
            subscriptions.add(status);
            if (status.orphaned() && current != null) {
                warnings.add(
                        "The subscription " + flow.name()
                                + " is no longer in bridge.config. Its backlog waits until it is discarded or given to another.");
            }
            Span gap = status.gap();
            if (gap != null) {
                warnings.add("The subscription " + flow.name() + " has skipped " + status.dropped()
                        + " messages. A backfill from " + Micros.toInstant(gap.fromMicros()) + " to "
                        + Micros.toInstant(gap.toMicros()) + " fills the gap.");
            }
        }
        DestinationConfig.Binding binding = current == null ? null : current.binding();
        for (BoundSubscription subscription :
                binding == null ? List.<BoundSubscription>of() : binding.subscriptions()) {
            SubscriptionFlow flow = flows.get(subscription.name());
            for (TokenTemplate template : subscription.templates().values()) {
                List<String> found = flow == null ? List.of() : flow.scope().warnings(template);
                found.forEach(warning -> warnings.add("In the subscription " + subscription.name() + ": " + warning));
            }
        }
        // The pump may be waiting for its connection, and say nothing of the model meanwhile.
        Optional<String> unknown = pump == null ? Optional.empty() : modelFault();
        return new DestinationStatus(
                id,
                current == null ? id : current.name(),
                current == null ? "" : current.type(),
                unknown.map(fault -> new Condition(Status.CONFIGURATION_ERROR, fault))
                        .orElse(condition.current()),
                warnings,
                deliveredRows.sum(),
                lastDelivery,
                subscriptions);
    }
}
