package io.tagwell.engine.delivery;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.PluginState;
import io.tagwell.api.Status;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.engine.config.DestinationConfig;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.context.StoredPluginState;
import io.tagwell.engine.delivery.lanes.BatchPace;
import io.tagwell.engine.delivery.lanes.Chunk;
import io.tagwell.engine.delivery.lanes.SubscriptionFlow;
import io.tagwell.engine.delivery.lanes.Surroundings;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.runtime.row.BoundSubscription;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps one destination open, and its pipeline full from its subscriptions in turn. */
final class Pump extends Supervisor {
    private static final Duration TICK = Duration.ofMillis(200);

    private record Tap(BoundSubscription subscription, SubscriptionFlow flow) {}

    private record Write(Tap tap, Chunk chunk, CompletableFuture<WriteResult> result) {}

    private final HubServices hub;
    private final BatchPace pace;
    private final Outlet outlet;
    private final DestinationConfig.Binding binding;
    private final Secrets secrets;
    private final List<Tap> taps;
    /** When stopping: the subscriptions that have left the configuration, which may first send what they owe. */
    private volatile Predicate<SubscriptionFlow> finishing = flow -> false;

    Pump(Surroundings around, Outlet outlet, DestinationConfig.Binding binding, Secrets secrets) {
        super("destination-" + outlet.id(), binding.factory(), outlet.condition(), secrets);
        this.hub = around.hub();
        this.pace = around.pace();
        this.outlet = outlet;
        this.binding = binding;
        this.secrets = secrets;
        taps = binding.subscriptions().stream()
                .map(each -> new Tap(each, outlet.flow(each.name()).orElseThrow()))
                .toList();
    }

    DestinationConfig.Binding binding() {
        return binding;
    }

    void requestStop(Predicate<SubscriptionFlow> stillOwing) {
        finishing = stillOwing;
        requestStop();
    }

    @Override
    protected void session(PluginThread calls) throws PluginFailure, IOException {
        PluginState state = new StoredPluginState(hub.state(), Outlet.STATE_KIND, outlet.id());
        try (OutletContext context =
                new OutletContext(hub, outlet.id(), binding.factory(), state, secrets, this::wake)) {
            Destination destination = open(calls, () -> binding.factory().open(binding.setup(), context));
            boolean outage = true;
            try {
                DeliveryOptions options =
                        await(calls.submit(() -> requireNonNull(destination.options(), "The options are null")));
                new Session(calls, destination, context, options).run();
                outage = false;
            } finally {
                for (Tap tap : taps) {
                    tap.flow().detach(outage);
                }
                close(calls, destination);
            }
        }
    }

    private final class Session {
        private final PluginThread calls;
        private final Destination destination;
        private final OutletContext context;
        private final DeliveryOptions options;
        private final Deque<Write> inFlight = new ArrayDeque<>();
        private final Set<SubscriptionFlow> behind = new HashSet<>();
        private Deadline oldestDue = Deadline.in(Duration.ZERO);
        private boolean attached;
        private int pausesSeen;
        private int nextTap;
        /** After a fault, opening proves nothing: the table may still be missing. */
        private boolean proven = !condition().isFault();

        Session(PluginThread calls, Destination destination, OutletContext context, DeliveryOptions options) {
            this.calls = calls;
            this.destination = destination;
            this.context = context;
            this.options = options;
        }

        void run() throws PluginFailure, IOException {
            Deadline drained = null;
            while (true) {
                Condition pause = followPause();
                settle();
                context.throwIfFailed();
                if (isStopping()) {
                    drained = drained != null ? drained : Deadline.in(DRAIN_TIME);
                    if (drained.passed()
                            || !attached
                            || (inFlight.isEmpty() && taps.stream().noneMatch(tap -> finishing.test(tap.flow())))) {
                        return;
                    }
                }
                boolean progress = pause == null && fill();
                show(pause);
                if (!progress) {
                    sleep(TICK);
                }
            }
        }

        private @Nullable Condition followPause() throws IOException {
            int pauses = context.pauses();
            Condition pause = context.paused();
            if (attached && (pause != null || pauses != pausesSeen)) {
                inFlight.clear();
                taps.forEach(tap -> tap.flow().detach(true));
                attached = false;
            }
            pausesSeen = pauses;
            if (!attached && pause == null) {
                if (options.removals().isPresent()) {
                    taps.get(0)
                            .flow()
                            .inheritClaims(
                                    taps.stream().map(tap -> tap.flow().uid()).collect(Collectors.toSet()));
                }
                for (Tap tap : taps) {
                    tap.flow().attach(tap.subscription(), options, Pump.this::wake);
                }
                attached = true;
            }
            return pause;
        }

        /** Answers are taken in the order of the writes, whatever order they came in. */
        private void settle() throws PluginFailure, IOException {
            while (!inFlight.isEmpty() && inFlight.getFirst().result().isDone()) {
                Write write = inFlight.remove();
                WriteResult result = resultOf(write);
                int rows = write.chunk().rows().size();
                SortedMap<Integer, String> rejections = rejectionsOf(result, rows);
                if (!write.tap().flow().settle(write.chunk(), rejections, result.othersLanded())) {
                    inFlight.addFirst(send(write.tap(), write.chunk()));
                } else if (rejections.size() < rows) {
                    outlet.delivered(rows - rejections.size());
                    succeeded();
                }
                proven = true;
                if (inFlight.isEmpty() && behind.isEmpty()) {
                    // Not sleep, which each new message ends.
                    LockSupport.parkNanos(pace.takeTurn().toNanos());
                }
                oldestDue = Deadline.in(options.writeTimeout());
            }
            if (!inFlight.isEmpty() && oldestDue.passed()) {
                throw PluginFailure.timeout(options.writeTimeout());
            }
        }

        private WriteResult resultOf(Write write) throws PluginFailure {
            try {
                return requireNonNull(write.result().join(), "The write completed with no result");
            } catch (RuntimeException e) {
                throw PluginFailure.of(e);
            }
        }

        private SortedMap<Integer, String> rejectionsOf(WriteResult result, int rows) throws PluginFailure {
            SortedMap<Integer, String> reasons = new TreeMap<>();
            for (Rejection rejection : result.rejections()) {
                if (rejection.row() < 0 || rejection.row() >= rows) {
                    throw new PluginFailure(
                            Status.CONNECTION_FAULT,
                            "The plugin rejected row " + rejection.row() + " of a batch of " + rows);
                }
                reasons.put(rejection.row(), secrets.hideIn(String.valueOf(rejection.reason())));
            }
            return reasons;
        }

        /** One turn for each subscription. True if any had something. */
        private boolean fill() throws PluginFailure, IOException {
            boolean progress = false;
            for (int turn = 0; turn < taps.size() && inFlight.size() < options.maxInFlight(); turn++) {
                Tap tap = taps.get(nextTap);
                nextTap = (nextTap + 1) % taps.size();
                if (isStopping() && !finishing.test(tap.flow())) {
                    continue;
                }
                for (Lane lane : tap.flow().lanesToResume()) {
                    tap.flow().resume(lane, await(calls.submit(() -> requireNonNull(destination.committed(lane)))));
                }
                Chunk chunk = tap.flow().next(letterBytes());
                if (chunk == null || chunk.caughtUp()) {
                    behind.remove(tap.flow());
                } else {
                    behind.add(tap.flow());
                }
                progress |= chunk != null || !tap.flow().lanesToResume().isEmpty();
                if (chunk != null && !chunk.rows().isEmpty()) {
                    oldestDue = inFlight.isEmpty() ? Deadline.in(options.writeTimeout()) : oldestDue;
                    inFlight.add(send(tap, chunk));
                }
            }
            return progress;
        }

        private Write send(Tap tap, Chunk chunk) {
            Batch batch = context.batch(chunk.lane(), tap.subscription(), chunk.schema(), chunk.rows());
            CompletableFuture<WriteResult> result = new CompletableFuture<>();
            // The stage is the plugin's code too, so it is touched on the plugin's thread only.
            var unusedCall = calls.submit(() -> destination.write(batch).whenComplete((answer, thrown) -> {
                        var unused = thrown == null ? result.complete(answer) : result.completeExceptionally(thrown);
                    }))
                    .whenComplete(
                            (stage, thrown) -> Optional.ofNullable(thrown).ifPresent(result::completeExceptionally));
            var unusedWake = result.whenComplete((answer, thrown) -> wake());
            return new Write(tap, chunk, result);
        }

        private long letterBytes() {
            long bytes = 0;
            for (Tap tap : taps) {
                bytes += tap.flow().letterBytes();
            }
            return bytes;
        }

        private void show(@Nullable Condition pause) throws IOException {
            Optional<String> unknown = outlet.modelFault();
            Optional<String> doubt =
                    taps.stream().flatMap(tap -> tap.flow().doubt().stream()).findFirst();
            proven = proven
                    || (inFlight.isEmpty()
                            && taps.stream()
                                    .noneMatch(
                                            tap -> tap.flow().owes(hub.router().position())));
            if (unknown.isPresent()) {
                report(Status.CONFIGURATION_ERROR, unknown.get());
            } else if (pause != null) {
                report(pause.status(), pause.error());
            } else if (doubt.isPresent()) {
                report(
                        Status.CONFIGURATION_ERROR,
                        "Every row is refused, so they wait until a later one lands: " + doubt.get());
            } else if (letterBytes() >= SubscriptionFlow.MAX_LETTER_BYTES) {
                report(
                        Status.CONFIGURATION_ERROR,
                        "The dead letters have reached 64 MiB. Delivery waits until they are replayed or discarded.");
            } else if (proven) {
                report(Status.RUNNING, null);
            }
        }
    }
}
