package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Lane;
import io.tagwell.engine.delivery.store.Effects;
import io.tagwell.engine.delivery.store.Mark;
import io.tagwell.engine.delivery.store.Refused;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.TypedSchema;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stretch of one lane on its way out: the rows for one batch, and what moves when it is confirmed. */
public final class Chunk {
    /** What has become of it. */
    public enum State {
        SENT,
        /** At least one row landed, which shows that the set-up works. */
        LANDED,
        /** Every row was refused. Later rows decide whose fault that is. */
        DOUBTED,
        /** It needs no answer from the destination, and proves nothing. */
        SETTLED
    }

    final LaneReader reader;
    List<PlacedRow> rows = new ArrayList<>();

    @Nullable
    TypedSchema schema;
    /** Rows that have no address, and cannot wait for one. */
    final List<Refused> unaddressed = new ArrayList<>();

    final Effects effects = new Effects();
    Mark end;
    /** The feed's messages that it completes. */
    long messages;

    /** The size of the large items that it completes, while it has their rows. */
    long largeBytes;

    boolean caughtUp;
    State state = State.SENT;
    int refusedRows;

    Chunk(LaneReader reader, Mark start) {
        this.reader = reader;
        this.end = start;
    }

    public Lane lane() {
        return reader.lane;
    }

    /** Whether it took all that its subscription had. */
    public boolean caughtUp() {
        return caughtUp;
    }

    public List<PlacedRow> rows() {
        return rows;
    }

    /** Null for the rows of {@code Topic} mode. */
    public @Nullable TypedSchema schema() {
        return schema;
    }
}
