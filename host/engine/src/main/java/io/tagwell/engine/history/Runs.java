package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.SeriesNames;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.Writer;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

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
    private final ActiveHistory active;
    private final UUID run = UUID.randomUUID();
    private final Map<UUID, Long> ends = new LinkedHashMap<>();
    private long restoredMicros;

    /** The last seal in the backup that this hub was restored from, or -1. */
    private long restoredSeal = -1;

    private boolean saved;

    /** @param restoredFrom when the backup was taken, if this hub was restored and has not been resumed */
    Runs(
            String hubId,
            StateStore state,
            SeriesDictionary dictionary,
            long journalTail,
            Optional<Instant> restoredFrom,
            ActiveHistory active)
            throws IOException {
        this.hubId = hubId;
        this.state = state;
        this.dictionary = dictionary;
        this.active = active;
        Optional<byte[]> stored = state.get(KEY);
        if (stored.isPresent()) {
            BinaryReader in = new BinaryReader(stored.get()).expectVersion(StoreRecord.VERSION, "list of runs");
            restoredMicros = in.int64();
            restoredSeal = in.int64();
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
            restoredSeal = active.sealedThrough();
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
        BinaryWriter out =
                new BinaryWriter().u8(StoreRecord.VERSION).int64(restoredMicros).int64(restoredSeal);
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

    /**
     * What the original of a restored hub has fed from their common journal must not be fed again: that would double
     * versions, and put old ones over later corrections. Any other writer's sequences mean nothing here.
     */
    @Override
    public long resumeAfter(Mark found) {
        Mark sealed = active.record().mark();
        boolean fedByOriginal = sealed != null
                && sealed.sealedThrough() == restoredSeal
                && found.includes(sealed)
                && found.sealedThrough() - restoredSeal < Journal.EPOCH_JUMP;
        return fedByOriginal ? found.sealedThrough() : active.released();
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
