package io.tagwell.engine.routing;

import io.tagwell.api.value.Micros;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * How many messages came, and what became of them, over the last week. The counts are saved with the sequence that they
 * have reached, so what the journal holds is counted exactly once across a crash. Thread-safe.
 */
public final class Traffic {
    private static final String KEY = "traffic";
    private static final int VERSION = 1;

    /** Stored in this order. */
    public enum Kind {
        RECEIVED,
        REFUSED,
        /** Stored, and given up by a saved session or a destination. */
        MISSED
    }

    /** Stored in this order. */
    public enum Range {
        HOUR(Duration.ofMinutes(1), 60),
        DAY(Duration.ofMinutes(20), 72),
        WEEK(Duration.ofHours(3), 56);

        private final long bucketMicros;
        private final int buckets;

        Range(Duration bucket, int buckets) {
            this.bucketMicros = bucket.toSeconds() * 1_000_000;
            this.buckets = buckets;
        }
    }

    /** @param time when it starts */
    public record Bucket(Instant time, long received, long refused, long missed) {}

    /** @param buckets oldest first, without gaps. The last is still filling. */
    public record Window(long received, long refused, long missed, List<Bucket> buckets) {}

    private final StateStore store;
    private final Clock clock;
    private final Ring[] rings = Arrays.stream(Range.values()).map(Ring::new).toArray(Ring[]::new);
    private final Object saving = new Object();
    private long through;
    private boolean changed;

    public Traffic(StateStore store, Clock clock) throws IOException {
        this.store = store;
        this.clock = clock;
        Optional<byte[]> saved = store.get(KEY);
        if (saved.isPresent()) {
            BinaryReader in = new BinaryReader(saved.get()).expectVersion(VERSION, "traffic counts");
            through = in.varint();
            Arrays.stream(rings).forEach(ring -> ring.read(in));
        }
    }

    synchronized void routed(long sequence, Kind kind, long arrivalMicros) {
        if (sequence > through) {
            through = sequence;
            add(kind, 1, arrivalMicros);
        }
    }

    /** Counts what leaves no record in the journal. A crash loses what was counted since the last {@link #save}. */
    public synchronized void count(Kind kind, long messages) {
        add(kind, messages, Micros.of(clock.instant()));
    }

    private void add(Kind kind, long messages, long timeMicros) {
        changed = true;
        for (Ring ring : rings) {
            ring.add(kind, messages, timeMicros);
        }
    }

    @SuppressWarnings("EnumOrdinal") // The rings are made in the order of the ranges.
    public synchronized Window window(Range range) {
        long last = Math.floorDiv(Micros.of(clock.instant()), range.bucketMicros);
        List<Bucket> buckets = LongStream.rangeClosed(last - range.buckets + 1, last)
                .mapToObj(rings[range.ordinal()]::bucket)
                .toList();
        return new Window(
                buckets.stream().mapToLong(Bucket::received).sum(),
                buckets.stream().mapToLong(Bucket::refused).sum(),
                buckets.stream().mapToLong(Bucket::missed).sum(),
                buckets);
    }

    /** The router does not wait for the disk meanwhile. */
    public void save() throws IOException {
        synchronized (saving) {
            BinaryWriter out = new BinaryWriter().u8(VERSION);
            synchronized (this) {
                if (!changed) {
                    return;
                }
                changed = false;
                out.varint(through);
                Arrays.stream(rings).forEach(ring -> ring.write(out));
            }
            try {
                store.commit(new Changes().put(KEY, out.toBytes()));
            } catch (IOException e) {
                synchronized (this) {
                    changed = true;
                }
                throw e;
            }
        }
    }

    /** A slot belongs to the bucket that was last counted in it, so a clock that jumps spoils one slot at most. */
    @SuppressWarnings("EnumOrdinal") // A slot has a count for each kind.
    private static final class Ring {
        private static final long[] NOTHING = new long[Kind.values().length];

        private final Range range;
        private final long[] numbers;
        private final long[][] counts;

        Ring(Range range) {
            this.range = range;
            numbers = new long[range.buckets];
            counts = new long[range.buckets][NOTHING.length];
        }

        void add(Kind kind, long messages, long timeMicros) {
            long number = Math.floorDiv(timeMicros, range.bucketMicros);
            int slot = Math.floorMod(number, range.buckets);
            if (numbers[slot] != number) {
                numbers[slot] = number;
                Arrays.fill(counts[slot], 0);
            }
            counts[slot][kind.ordinal()] += messages;
        }

        Bucket bucket(long number) {
            int slot = Math.floorMod(number, range.buckets);
            long[] of = numbers[slot] == number ? counts[slot] : NOTHING;
            return new Bucket(
                    Micros.toInstant(number * range.bucketMicros),
                    of[Kind.RECEIVED.ordinal()],
                    of[Kind.REFUSED.ordinal()],
                    of[Kind.MISSED.ordinal()]);
        }

        void write(BinaryWriter out) {
            for (int slot = 0; slot < numbers.length; slot++) {
                out.signedVarint(numbers[slot]);
                Arrays.stream(counts[slot]).forEach(out::varint);
            }
        }

        void read(BinaryReader in) {
            for (int slot = 0; slot < numbers.length; slot++) {
                numbers[slot] = in.signedVarint();
                Arrays.setAll(counts[slot], kind -> in.varint());
            }
        }
    }
}
