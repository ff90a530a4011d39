package io.tagwell.engine.series;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The current values that the heap has no room for. Each is kept whole in the state store, apart from the checkpoint,
 * and read from there when it is asked for. Thread-safe.
 */
final class SpilledValues {
    /** Stands in memory for a value that is here. It is told by its identity. */
    static final Value ELSEWHERE = Value.of("");

    private static final String PREFIX = "spilled/";
    private static final int VERSION = 1;
    private static final int COMMIT_BYTES = 4 << 20;
    private static final Duration RETRY_WAIT = Duration.ofSeconds(1);

    /** Larger values never stay in memory, where every checkpoint of their topic would write them again. */
    private static final int MAX_HELD_BYTES = 1 << 20;

    private final StateStore store;
    private final ValueBudget budget;
    private final Set<Series> toWrite = new LinkedHashSet<>();
    private final Set<Series> toDelete = new LinkedHashSet<>();
    private Deadline retry = Deadline.in(Duration.ZERO);

    SpilledValues(StateStore store, ValueBudget budget) {
        this.store = store;
        this.budget = budget;
    }

    @SuppressWarnings("ReferenceEquality")
    static boolean isSpilled(CurrentValue value) {
        return value.value() == ELSEWHERE;
    }

    /** Call after the checkpoint is loaded. Of the two, the later record's value counts. */
    void load(SeriesDictionary dictionary) throws IOException {
        for (String key : store.keys(PREFIX)) {
            Series series = dictionary.seriesById(Integer.parseInt(key.substring(PREFIX.length())));
            CurrentValue stored = series == null ? null : read(series);
            if (series != null && stored != null) {
                CurrentValue held = series.current;
                Deletion deletion = series.topic().deletion;
                boolean purged = deletion != null && deletion.purged();
                if (!purged && (held == null || held.sequence() <= stored.sequence())) {
                    toWrite.remove(series);
                    letGo(series, stored);
                } else {
                    toDelete.add(series);
                }
            }
        }
    }

    /** Makes a value current. It stays in memory at least until the next {@link #flush}. */
    synchronized void set(Series series, CurrentValue next) {
        CurrentValue before = series.current;
        series.current = next;
        if (before != null && isSpilled(before)) {
            toDelete.add(series);
        }
        boolean fits = budget.replace(before == null ? Value.NULL : before.value(), next.value());
        if (!fits || next.value().weight() > MAX_HELD_BYTES) {
            toWrite.add(series);
        } else if (!toWrite.isEmpty()) {
            toWrite.remove(series);
        }
    }

    synchronized void forget(Series series) {
        CurrentValue before = series.current;
        if (before != null) {
            set(series, before.withValue(Value.NULL));
            series.current = null;
        }
    }

    /** Null if the series has no value, or one that is here or on its way here. */
    @Nullable
    CurrentValue forCheckpoint(Series series) {
        CurrentValue value = series.current;
        if (value != null && ValueBudget.costOf(value.value()) > 0) {
            synchronized (this) {
                value = toWrite.contains(series) ? null : series.current;
            }
        }
        return value == null || isSpilled(value) ? null : value;
    }

    /** Unlike {@link #flush}, it does not wait out an earlier failure. */
    synchronized void flushNow() throws IOException {
        while (!toWrite.isEmpty()) {
            commitSome();
        }
    }

    /** If this fails the values stay in memory, and a later call tries again. */
    synchronized void flush() throws IOException {
        while ((!toWrite.isEmpty() || !toDelete.isEmpty()) && retry.passed()) {
            try {
                commitSome();
            } catch (IOException e) {
                retry = Deadline.in(RETRY_WAIT);
                throw e;
            }
        }
    }

    private void commitSome() throws IOException {
        Changes changes = new Changes();
        toDelete.forEach(series -> changes.delete(PREFIX + series.id()));
        List<Series> written = new ArrayList<>();
        long bytes = 0;
        for (Iterator<Series> waiting = toWrite.iterator(); waiting.hasNext() && bytes < COMMIT_BYTES; ) {
            Series series = waiting.next();
            byte[] encoded = encode(requireNonNull(series.current));
            changes.put(PREFIX + series.id(), encoded);
            bytes += encoded.length;
            written.add(series);
        }
        store.commit(changes);
        toDelete.clear();
        for (Series series : written) {
            toWrite.remove(series);
            letGo(series, requireNonNull(series.current));
        }
    }

    private static byte[] encode(CurrentValue value) {
        BinaryWriter out = new BinaryWriter().u8(VERSION);
        value.write(out);
        return out.toBytes();
    }

    private void letGo(Series series, CurrentValue stored) {
        CurrentValue held = series.current;
        budget.replace(held == null ? Value.NULL : held.value(), ELSEWHERE);
        series.spilledTo = this;
        series.current = stored.withValue(ELSEWHERE);
    }

    /** Null if a smaller value has taken its place, or it was lost to damage. */
    @Nullable
    CurrentValue read(Series series) throws IOException {
        return store.get(PREFIX + series.id())
                .map(bytes -> CurrentValue.read(new BinaryReader(bytes).expectVersion(VERSION, "current values")))
                .orElse(null);
    }
}
