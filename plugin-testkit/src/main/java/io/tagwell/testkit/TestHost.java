package io.tagwell.testkit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.runtime.row.PlacedRow;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Feeds one lane to a destination as the hub would: every call from one thread, pipelined, resuming where it is told. */
final class TestHost implements AutoCloseable {
    private record Flight(List<PlacedRow> rows, CompletableFuture<WriteResult> result) {}

    private static final int MAX_BATCH_ROWS = 10;

    private final DestinationFactory factory;
    private final DestinationSetup setup;
    private final TestLane lane;
    private final Duration patience;
    private final Predicate<Thread> mayOutlive;
    private final RecordingDestinationContext context = new RecordingDestinationContext();
    private final Map<Position, String> rejected = new TreeMap<>();

    /** Threads inherit it from their maker, which tells the destination's from the test's own. */
    private final ThreadGroup threads = new ThreadGroup("destination");

    private final ExecutorService caller = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(threads, task, "destination-under-test");
        thread.setDaemon(true);
        return thread;
    });

    private @Nullable Destination destination;
    private DeliveryOptions options = DeliveryOptions.DEFAULT;

    TestHost(DestinationFactory factory, String config, Duration patience, Predicate<Thread> mayOutlive) {
        this.factory = factory;
        this.setup = Setups.destination(factory, config);
        this.lane = TestLane.of(setup);
        this.patience = patience;
        this.mayOutlive = mayOutlive;
    }

    TestLane lane() {
        return lane;
    }

    DeliveryOptions options() {
        return options;
    }

    int batchRows() {
        return Math.min(MAX_BATCH_ROWS, options.maxBatchRows());
    }

    /** The rows that were rejected, in order, with the reasons. */
    Map<Position, String> rejected() {
        return rejected;
    }

    /** Closes the instance that is open, if any, and opens another. */
    void reopen() throws Exception {
        closeInstance();
        context.resume();
        Destination opened = call(() -> factory.open(setup, context));
        destination = opened;
        options = call(opened::options);
        Patience.until(patience, () -> context.paused().isEmpty(), () -> "It stays paused: " + context.paused());
    }

    void check() throws Exception {
        call(() -> {
            factory.check(setup, new RecordingDestinationContext());
            return true;
        });
    }

    Optional<Position> committed(Lane asked) throws Exception {
        Destination open = requireNonNull(destination);
        return call(() -> open.committed(asked));
    }

    /** Starts a write, without waiting for even the call to return. */
    CompletableFuture<WriteResult> write(List<PlacedRow> rows) {
        Destination open = requireNonNull(destination);
        Batch batch = lane.batch(rows);
        return submit(() -> open.write(batch)).thenCompose(stage -> stage);
    }

    /** Opens an instance and delivers whichever of the rows it has not committed. Any failure is thrown. */
    void deliver(List<PlacedRow> rows) throws Exception {
        reopen();
        Optional<Position> committed = committed(lane.lane());
        Deque<PlacedRow> unsent = new ArrayDeque<>(rows);
        unsent.removeIf(row -> rejected.containsKey(row.position())
                || committed.filter(last -> row.position().compareTo(last) <= 0).isPresent());
        Deque<Flight> flights = new ArrayDeque<>();
        while (!unsent.isEmpty() || !flights.isEmpty()) {
            while (!unsent.isEmpty() && flights.size() < options.maxInFlight()) {
                List<PlacedRow> batch = Stream.generate(unsent::remove)
                        .limit(Math.min(batchRows(), unsent.size()))
                        .toList();
                flights.add(new Flight(batch, write(batch)));
            }
            settle(flights.remove(), unsent);
        }
    }

    /** As {@link #deliver}, trying again after each failure. */
    void deliverAtLast(List<PlacedRow> rows) {
        Patience.until(
                patience,
                () -> {
                    deliver(rows);
                    return true;
                },
                () -> "The destination did not recover");
    }

    private void settle(Flight flight, Deque<PlacedRow> unsent) throws Exception {
        WriteResult result = await(flight.result());
        for (Rejection rejection : result.rejections()) {
            assertTrue(
                    rejection.row() >= 0 && rejection.row() < flight.rows().size(),
                    "A rejection's index is not in its batch");
            assertFalse(rejection.reason().isBlank(), "A rejection must tell the operator why");
            rejected.put(flight.rows().get(rejection.row()).position(), rejection.reason());
        }
        if (!result.othersLanded()) {
            assertTrue(options.maxInFlight() == 1, "A destination that rolls back must have one batch in flight");
            for (int i = flight.rows().size() - 1; i >= 0; i--) {
                if (!rejected.containsKey(flight.rows().get(i).position())) {
                    unsent.addFirst(flight.rows().get(i));
                }
            }
        }
    }

    void closeInstance() {
        Destination open = destination;
        destination = null;
        if (open != null) {
            CompletableFuture<Boolean> closed = submit(() -> {
                open.close();
                return true;
            });
            Patience.until(patience, closed::isDone, () -> "close() does not return");
            closed.join();
        }
    }

    /** Fails the test if a thread that the destination started is left. */
    @Override
    public void close() {
        try {
            closeInstance();
        } finally {
            caller.shutdownNow();
        }
        Patience.until(patience, () -> leftThreads().isEmpty(), () -> "Threads outlive close(): " + leftThreads());
    }

    private List<String> leftThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> threads.parentOf(thread.getThreadGroup()) && !mayOutlive.test(thread))
                .map(Thread::getName)
                .toList();
    }

    private <T> CompletableFuture<T> submit(Callable<T> call) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return call.call();
                    } catch (Exception e) {
                        throw new CompletionException(e);
                    }
                },
                caller);
    }

    private <T> T call(Callable<T> call) throws Exception {
        return await(submit(call));
    }

    private <T> T await(CompletableFuture<T> outcome) throws Exception {
        try {
            return outcome.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Exception cause ? cause : e;
        }
    }
}
