package io.tagwell.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowContent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * What the hub relies on in every destination. Extend it, give each test an empty target on the other side, and say how
 * to read that target and how to take it away. Every test also checks that closing leaves no thread behind.
 *
 * <p>The rows are of the topic {@link #TOPIC}, a second apart, and count from 1 in the integer field {@link #FIELD}.
 */
public abstract class DestinationContract {
    protected static final String TOPIC = "plant/line1/oven";
    protected static final String FIELD = "n";

    /** How long a write that neither fails nor completes is watched during an outage. */
    private static final Duration WATCH = Duration.ofSeconds(1);

    private static final Set<String> JDK_THREADS =
            Set.of("CompletableFutureDelayScheduler", "Keep-Alive-Timer", "process reaper");

    protected abstract DestinationFactory factory();

    /** The record's {@code config}, as {@link Setups} reads it. Its first subscription must match {@link #TOPIC}. */
    protected abstract String config();

    /** The {@link #FIELD} of each row that the other side has, in the order in which they came, repeats included. */
    protected abstract List<Long> landed() throws Exception;

    /** Takes the other side away. Once this returns, no row can land and no connection can be made. */
    protected abstract void beginOutage() throws Exception;

    /** Brings the other side back, with the rows that it had. */
    protected abstract void endOutage() throws Exception;

    /** A row that this destination can never take, or nothing if there is no such row. */
    protected abstract Optional<RowContent> poisonRow();

    /** Whether, as configured, it answers {@link Destination#committed}. Either claim is verified. */
    protected boolean commitsPositions() {
        return false;
    }

    /** How long anything may take. */
    protected Duration patience() {
        return Duration.ofSeconds(30);
    }

    /** Whether a thread that began within a call to the destination is not the destination's to end. */
    protected boolean mayOutlive(Thread thread) {
        return JDK_THREADS.contains(thread.getName())
                || (thread instanceof ForkJoinWorkerThread worker
                        && worker.getPool().equals(ForkJoinPool.commonPool()));
    }

    /** The row with this number. Override it if the destination needs more fields. */
    protected RowContent row(long number) {
        return TestLane.row(TOPIC, TestLane.TIME_MICROS + number * 1_000_000, Map.of(FIELD, Value.of(number)));
    }

    @Test
    public void rowsLandOnceAndInOrderThroughAFullPipeline() throws Exception {
        try (TestHost host = host()) {
            host.reopen();
            int count = (2 * host.options().maxInFlight() + 3) * host.batchRows();
            host.deliver(rows(host, 1, count));
            assertLanded(count, true);
            assertEquals(Map.of(), host.rejected(), "Sound rows were rejected");
        }
    }

    @Test
    public void anOutageConfirmsNothingAndLosesNothing() throws Exception {
        try (TestHost host = host()) {
            host.deliver(rows(host, 1, 5));
            assertLanded(5, true);
            int count = host.options().maxInFlight() * host.batchRows();
            List<PlacedRow> rows = rows(host, 6, 5 + count);
            beginOutage();
            try {
                assertNoneCompletes(fillPipeline(host, rows));
            } finally {
                endOutage();
            }
            host.deliverAtLast(rows);
            assertLanded(5 + count, commitsPositions());
            assertEquals(Map.of(), host.rejected(), "An outage is no fault of the rows");
        }
    }

    /**
     * Batches may complete in any order, and the hub may hand over more before it learns that one has failed. If those
     * landed, the failed one would arrive behind them when it is sent again.
     */
    @Test
    public void noBatchOvertakesOneThatFailed() throws Exception {
        try (TestHost host = host()) {
            host.deliver(rows(host, 1, 5));
            assumeTrue(host.options().maxInFlight() > 1, "This destination has one batch in flight");
            assertLanded(5, true);
            int count = host.options().maxInFlight() * host.batchRows();
            List<PlacedRow> rows = rows(host, 6, 5 + count);
            List<CompletableFuture<WriteResult>> writes = new ArrayList<>();
            beginOutage();
            try {
                writes.add(host.write(rows.subList(0, host.batchRows())));
                assertNoneCompletes(writes);
            } finally {
                endOutage();
            }
            writes.addAll(fillPipeline(host, rows.subList(host.batchRows(), count)));
            watch(writes);
            host.closeInstance();
            long confirmed =
                    writes.stream().takeWhile(DestinationContract::succeeded).count();
            host.deliverAtLast(rows.subList((int) confirmed * host.batchRows(), count));
            assertLanded(5 + count, commitsPositions());
        }
    }

    @Test
    public void theCheckTellsWhetherTheOtherSideIsThereAndWritesNothing() throws Exception {
        try (TestHost host = host()) {
            host.check();
            beginOutage();
            try {
                Exception failure = assertThrows(Exception.class, host::check, "The check passed during an outage");
                assertFalse(failure instanceof SetupException, () -> "An outage is no fault of the set-up: " + failure);
            } finally {
                endOutage();
            }
            host.deliverAtLast(rows(host, 1, 1));
            assertLanded(1, commitsPositions());
        }
    }

    /** The hub stopped after the rows had landed, and before it had saved its cursor. */
    @Test
    public void aResentBatchIsTaken() throws Exception {
        try (TestHost host = host()) {
            List<PlacedRow> rows = rows(host, 1, 8);
            host.deliver(rows.subList(0, 5));
            host.deliver(rows);
            assertLanded(8, commitsPositions());
            assertEquals(Map.of(), host.rejected(), "A repeat is no fault of the rows");
        }
    }

    @Test
    public void poisonRowsAreRejectedByIndexAndTheRestLand() throws Exception {
        Optional<RowContent> poison = poisonRow();
        assumeTrue(poison.isPresent(), "This destination takes every row");
        RowContent bad = poison.orElseThrow();
        try (TestHost host = host()) {
            List<PlacedRow> rows = host.lane().place(List.of(bad, row(1), row(2), bad, bad, row(3), bad));
            host.deliver(rows);
            host.deliver(rows(host, 4, 5));
            assertEquals(
                    Stream.of(0, 3, 4, 6)
                            .map(index -> rows.get(index).position())
                            .toList(),
                    List.copyOf(host.rejected().keySet()),
                    "The rejected rows");
            assertLanded(5, true);
        }
    }

    @Test
    public void closingInMidWriteLosesNothing() throws Exception {
        try (TestHost host = host()) {
            host.reopen();
            int count = host.options().maxInFlight() * host.batchRows();
            List<PlacedRow> rows = rows(host, 1, count);
            List<CompletableFuture<WriteResult>> writes = fillPipeline(host, rows);
            host.closeInstance();
            long confirmed =
                    writes.stream().takeWhile(DestinationContract::succeeded).count();
            host.deliverAtLast(rows.subList((int) confirmed * host.batchRows(), count));
            assertLanded(count, commitsPositions());
        }
    }

    @Test
    public void positionsAreReportedJustAsClaimed() throws Exception {
        try (TestHost host = host()) {
            Lane lane = host.lane().lane();
            host.reopen();
            assertEquals(Optional.empty(), host.committed(lane), "The position of a lane that has had no rows");
            List<PlacedRow> rows = rows(host, 1, 25);
            host.deliver(rows);
            host.reopen();
            Optional<Position> last = Optional.of(rows.get(24).position()).filter(position -> commitsPositions());
            assertEquals(last, host.committed(lane), "The committed position, by what commitsPositions() says");
            Lane other = new Lane(UUID.randomUUID().toString(), Lane.Kind.BACKFILL);
            assertEquals(Optional.empty(), host.committed(other), "The position of another lane");
            if (commitsPositions() && poisonRow().isPresent()) {
                assertRejectionCommitsNothing(host, last);
            }
        }
    }

    private void assertRejectionCommitsNothing(TestHost host, Optional<Position> before) throws Exception {
        List<PlacedRow> rows = host.lane().place(List.of(poisonRow().orElseThrow(), row(26)));
        WriteResult result = host.write(rows).get(patience().toNanos(), TimeUnit.NANOSECONDS);
        assertFalse(result.othersLanded(), "A destination that commits positions rejects with WriteResult.rolledBack");
        host.reopen();
        assertEquals(before, host.committed(host.lane().lane()), "The position after a write that was rolled back");
        assertLanded(25, true);
    }

    private TestHost host() {
        return new TestHost(factory(), config(), patience(), this::mayOutlive);
    }

    private List<PlacedRow> rows(TestHost host, long first, long last) {
        return host.lane()
                .place(LongStream.rangeClosed(first, last).mapToObj(this::row).toList());
    }

    private static List<CompletableFuture<WriteResult>> fillPipeline(TestHost host, List<PlacedRow> rows) {
        List<CompletableFuture<WriteResult>> writes = new ArrayList<>();
        for (int from = 0; from < rows.size(); from += host.batchRows()) {
            writes.add(host.write(rows.subList(from, from + host.batchRows())));
        }
        return writes;
    }

    private static void watch(List<CompletableFuture<WriteResult>> writes) {
        CompletableFuture.allOf(writes.toArray(CompletableFuture[]::new))
                .handle((all, failure) -> true)
                .completeOnTimeout(true, WATCH.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    private static void assertNoneCompletes(List<CompletableFuture<WriteResult>> writes) {
        watch(writes);
        for (CompletableFuture<WriteResult> write : writes) {
            if (succeeded(write)) {
                fail(
                        write.join().rejections().isEmpty()
                                ? "A write was confirmed during an outage: the hub would forget rows that never landed"
                                : "Rows were rejected during an outage: the write must fail instead");
            }
        }
    }

    private static boolean succeeded(CompletableFuture<WriteResult> write) {
        return write.isDone() && !write.isCompletedExceptionally();
    }

    /** Rows 1 to {@code count} are there, their first deliveries in order. */
    private void assertLanded(int count, boolean once) throws Exception {
        List<Long> expected = LongStream.rangeClosed(1, count).boxed().toList();
        Patience.until(
                patience(),
                () -> new HashSet<>(landed()).containsAll(expected),
                () -> "Confirmed rows are missing from 1 to " + count);
        List<Long> landed = landed();
        assertEquals(expected, landed.stream().distinct().toList(), "The order of first deliveries");
        assertTrue(!once || landed.size() == count, () -> "Rows landed more than once: " + landed);
    }
}
