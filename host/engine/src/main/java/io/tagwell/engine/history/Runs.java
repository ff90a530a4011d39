package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.SeriesNames;
import io.tagwell.store.history.postgres.Writer;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.LongSupplier;

/**
 * This hub as a database's writer. It remembers its earlier runs and where the journal stood when each had ended, which
 * tells its own writes from those of a copy of its home: the two have one id, and give out the same sequences.
 */
final class Runs implements Writer {
    private static final String KEY = "historian/runs";
    private static final int MAX_RUNS = 2000;
    private static final long RUNNING = Long.MAX_VALUE;

    private final String hubId;
    private final StateStore state;
    private final SeriesDictionary dictionary;
    private final LongSupplier released;
    private final UUID run = UUID.randomUUID();
    private final Map<UUID, Long> ends = new LinkedHashMap<>();
    private long restoredMicros;
    private boolean saved;

    /** @param restoredFrom when the backup was taken, if this hub was restored and has not been resumed */
    Runs(
            String hubId,
            StateStore state,
            SeriesDictionary dictionary,
            long journalTail,
            Optional<Instant> restoredFrom,
            LongSupplier released)
            throws IOException {
        this.hubId = hubId;
        this.state = state;
        this.dictionary = dictionary;
        this.released = released;
        Optional<byte[]> stored = state.get(KEY);
        if (stored.isPresent()) {
            BinaryReader in = new BinaryReader(stored.get()).expectVersion(StoreRecord.VERSION, "list of runs");
            restoredMicros = in.int64();
            while (in.remaining() > 0) {
                ends.put(new UUID(in.int64(), in.int64()), in.varint());
            }
        }
        boolean open = ends.containsValue(RUNNING);
        ends.replaceAll((id, end) -> end == RUNNING ? journalTail : end);
        if (restoredFrom.isPresent() && Micros.of(restoredFrom.get()) != restoredMicros) {
            // Those were the original's, which may still be running.
            open = !ends.isEmpty();
            ends.clear();
            restoredMicros = Micros.of(restoredFrom.get());
        }
        if (open) {
            save();
        }
    }

    /** Call before a database is claimed. */
    synchronized Writer enlisted() throws IOException {
        if (!saved) {
            ends.put(run, RUNNING);
            if (ends.size() > MAX_RUNS) {
                ends.remove(ends.keySet().iterator().next());
            }
            save();
            saved = true;
        }
        return this;
    }

    private void save() throws IOException {
        BinaryWriter out = new BinaryWriter().u8(StoreRecord.VERSION).int64(restoredMicros);
        ends.forEach((id, end) -> out.int64(id.getMostSignificantBits())
                .int64(id.getLeastSignificantBits())
                .varint(end));
        state.commit(new Changes().put(KEY, out.toBytes()));
    }

    @Override
    public String hubId() {
        return hubId;
    }

    @Override
    public UUID run() {
        return run;
    }

    @Override
    public synchronized boolean continues(UUID earlier, long sequence) {
        return sequence <= ends.getOrDefault(earlier, -1L);
    }

    @Override
    public long resumeAfter() {
        return released.getAsLong();
    }

    @Override
    public SeriesNames names() {
        return dictionary;
    }

    @Override
    public int[] series() {
        return dictionary.seriesIds();
    }
}
