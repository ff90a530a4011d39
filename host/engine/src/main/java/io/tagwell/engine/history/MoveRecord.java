package io.tagwell.engine.history;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a move of history has come. It is saved after the target has committed, so it is never ahead.
 *
 * @param target null for the embedded store
 * @param mark the target's, if it is a database
 * @param journalAfter what came after this sequence may be missing from what has been copied
 * @param copiedThrough the series up to this id have been copied
 * @param copyingThrough those after them and up to this id have been copied up to {@code fromMicros}
 */
record MoveRecord(
        PostgresSettings.@Nullable Address target,
        @Nullable Mark mark,
        long journalAfter,
        int copiedThrough,
        int copyingThrough,
        long fromMicros,
        long samples) {
    static final String KEY = "historian/move";

    static Optional<MoveRecord> load(StateStore state) throws IOException {
        return state.get(KEY).map(stored -> {
            BinaryReader in = new BinaryReader(stored).expectVersion(StoreRecord.VERSION, "move of history");
            return new MoveRecord(
                    StoreRecord.readAddress(in),
                    StoreRecord.readMark(in),
                    in.varint(),
                    in.smallVarint(),
                    in.smallVarint(),
                    in.int64(),
                    in.varint());
        });
    }

    void save(StateStore state) throws IOException {
        BinaryWriter out = new BinaryWriter().u8(StoreRecord.VERSION);
        StoreRecord.write(target, out);
        StoreRecord.write(mark, out);
        out.varint(journalAfter).varint(copiedThrough).varint(copyingThrough);
        state.commit(
                new Changes().put(KEY, out.int64(fromMicros).varint(samples).toBytes()));
    }
}
