package io.tagwell.engine.delivery;

import io.tagwell.api.Status;
import io.tagwell.engine.config.ConfigSnapshot;
import io.tagwell.engine.config.DestinationConfig;
import io.tagwell.engine.context.ConnectionCheck;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.ScratchPluginState;
import io.tagwell.engine.delivery.lanes.LanePages;
import io.tagwell.engine.delivery.lanes.SubscriptionFlow;
import io.tagwell.engine.delivery.lanes.Surroundings;
import io.tagwell.engine.delivery.store.DeadLetter;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.engine.history.Historian;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Every destination. A change of configuration restarts only those that it touches. Thread-safe. */
public final class Deliveries {
    private final Surroundings around;
    private final HubServices hub;
    private final Map<String, Outlet> outlets = new ConcurrentSkipListMap<>();
    /** From a start that found damage, until each subscription of the configuration has a cursor again. */
    private boolean cursorsMayBeLost;

    /** Opens every stored cursor, so that the journal keeps their backlogs whatever the configuration says. */
    public Deliveries(HubServices hub, Historian historian, long heapBytes, boolean cursorsMayBeLost)
            throws IOException {
        this.cursorsMayBeLost = cursorsMayBeLost;
        this.hub = hub;
        around = new Surroundings(hub, historian, heapBytes);
        around.followModels();
        List<SubscriptionRecord> records = SubscriptionRecord.loadAll(hub.state());
        for (SubscriptionRecord record : records) {
            outlet(record.destinationId()).load(record);
        }
        LanePages.deleteUnowned(hub.state(), records);
    }

    /** The furthest that a stored cursor has come. The journal must never give that sequence to a new record. */
    public static long furthestCursor(StateStore store) throws IOException {
        return SubscriptionRecord.loadAll(store).stream()
                .mapToLong(record -> record.lanes().get(0).done().sequence())
                .max()
                .orElse(0);
    }

    private Outlet outlet(String id) {
        return outlets.computeIfAbsent(id, unused -> new Outlet(around, id));
    }

    /** Returns once every new subscription has its cursor. If it throws, the rest is done, and it may be called again. */
    public synchronized void apply(ConfigSnapshot config) throws IOException {
        hub.router().awaitTail();
        long through = hub.router().position();
        Map<String, DestinationConfig> wanted =
                config.destinations().stream().collect(Collectors.toMap(DestinationConfig::id, each -> each));
        wanted.keySet().forEach(this::outlet);
        Map<Outlet, IOException> failures = new HashMap<>();
        for (Outlet outlet : outlets.values()) {
            try {
                outlet.begin(wanted.get(outlet.id()), config.recordsKnown(), through, cursorsMayBeLost);
            } catch (IOException e) {
                failures.put(outlet, e);
            }
        }
        outlets.values().forEach(Outlet::awaitStopped);
        for (Outlet outlet : outlets.values()) {
            try {
                if (!failures.containsKey(outlet)) {
                    outlet.finish(through, config.settings().queue());
                    retireIfEmpty(outlet);
                }
            } catch (IOException e) {
                failures.put(outlet, e);
            }
        }
        failures.forEach((outlet, e) -> outlet.condition()
                .set(new Condition(Status.CONNECTION_FAULT, "Its cursor cannot be saved: " + e.getMessage())));
        if (!failures.isEmpty()) {
            throw failures.values().iterator().next();
        }
        cursorsMayBeLost &= !config.recordsKnown();
    }

    private void retireIfEmpty(Outlet outlet) throws IOException {
        if (outlet.retireIfEmpty()) {
            outlets.remove(outlet.id());
        }
    }

    /** Saves the cursors that are due, and trims backlogs to their limits. Call it a few times a second. */
    public void tick() throws IOException {
        for (Outlet outlet : outlets.values()) {
            outlet.limitBacklog();
        }
        for (SubscriptionFlow flow : allFlows()) {
            flow.tick();
        }
    }

    /** Saves every cursor now. */
    public void save() throws IOException {
        for (SubscriptionFlow flow : allFlows()) {
            flow.save();
        }
    }

    private List<SubscriptionFlow> allFlows() {
        return outlets.values().stream()
                .flatMap(outlet -> outlet.flows().stream())
                .toList();
    }

    /** Its backlogs count everything that was acknowledged before the call. */
    public List<DestinationStatus> status() throws IOException {
        hub.router().awaitTail();
        List<DestinationStatus> all = new ArrayList<>();
        for (Outlet outlet : outlets.values()) {
            all.add(outlet.status());
        }
        return all;
    }

    public Optional<DestinationStatus> status(String id) throws IOException {
        hub.router().awaitTail();
        Outlet outlet = outlets.get(id);
        return outlet == null ? Optional.empty() : Optional.of(outlet.status());
    }

    /**
     * Lists dead letters, oldest first within each subscription.
     *
     * @param afterId the last id of the page before, or empty
     * @throws NoSuchElementException here and below, if there is no such destination or subscription
     */
    public List<DeadLetter> deadLetters(String id, String afterId, int limit) throws IOException {
        List<DeadLetter> letters = new ArrayList<>();
        for (SubscriptionFlow flow : known(id).flows()) {
            letters.addAll(flow.deadLetters(afterId, limit));
        }
        return letters.stream()
                .sorted(Comparator.comparing(DeadLetter::id))
                .limit(limit)
                .toList();
    }

    /** Sends the dead letters with these ids again, as historical rows under today's settings. Returns how many. */
    public synchronized int replayDeadLetters(String id, Predicate<String> ids) throws IOException {
        int count = 0;
        for (SubscriptionFlow flow : known(id).flows()) {
            count += flow.replay(ids);
        }
        return count;
    }

    public synchronized int discardDeadLetters(String id, Predicate<String> ids) throws IOException {
        int count = 0;
        for (SubscriptionFlow flow : known(id).flows()) {
            count += flow.discardLetters(ids);
        }
        return count;
    }

    /** Gives up all that waits for these subscriptions, of those that the configuration no longer names. Returns how many. */
    public synchronized int discardOrphans(String id, Predicate<String> names) throws IOException {
        Outlet outlet = outlets.get(id);
        if (outlet == null) {
            return 0;
        }
        List<SubscriptionFlow> orphans = outlet.flows().stream()
                .filter(flow -> outlet.isOrphan(flow) && names.test(flow.name()))
                .toList();
        for (SubscriptionFlow orphan : orphans) {
            outlet.discard(orphan);
        }
        retireIfEmpty(outlet);
        return orphans.size();
    }

    /** Hands the backlog and dead letters of a subscription that has left the configuration to one that is in it. */
    public synchronized void giveOrphan(String id, String name, String toId, String toName) throws IOException {
        Outlet from = known(id);
        Outlet to = known(toId);
        SubscriptionFlow orphan = from.flow(name)
                .filter(from::isOrphan)
                .orElseThrow(
                        () -> new NoSuchElementException(id + " has no backlog left by a subscription named " + name));
        SubscriptionFlow heir = to.flow(toName)
                .filter(flow -> !to.isOrphan(flow))
                .orElseThrow(() -> new NoSuchElementException(toId + " has no subscription named " + toName));
        hub.router().awaitTail();
        heir.adopt(orphan);
        from.forget(orphan);
        retireIfEmpty(from);
    }

    public Resends resends() {
        return new Resends(hub, this::known);
    }

    /** What a subscription would send for the current values of its first instances. It sends nothing. */
    public Preview preview(BoundSubscription subscription, int limit) throws IOException {
        hub.router().awaitTail();
        return Preview.of(hub, subscription, limit);
    }

    private Outlet known(String id) {
        return Optional.ofNullable(outlets.get(id))
                .orElseThrow(() -> new NoSuchElementException("There is no destination " + id));
    }

    /** Tries a record's connection, leaving the running destination alone. */
    public ConnectionCheck check(String id, DestinationConfig.Binding binding) {
        Secrets secrets = Outlet.secretsOf(binding);
        try (OutletContext context =
                new OutletContext(hub, id, binding.factory(), new ScratchPluginState(), secrets, () -> {})) {
            return ConnectionCheck.of(
                    binding.factory(), secrets, () -> binding.factory().check(binding.setup(), context));
        }
    }

    /** For stopping them all, side by side with others. */
    public List<Supervisor> running() {
        return outlets.values().stream()
                .<Supervisor>flatMap(outlet -> outlet.pump().stream())
                .toList();
    }
}
