package io.tagwell.engine.delivery.rows;

import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Subject;
import org.jspecify.annotations.Nullable;

/** One thing that a subscription sends rows of: a topic, an instance of the model, or a type that is described. */
public interface Member {
    String uri();

    /** The topic whose cells its methods take. */
    @Nullable
    String topic();

    /** Whether its rows or tokens can use this field. */
    default boolean reads(String field) {
        return true;
    }

    /**
     * The row for a change, or null if that has none of its columns.
     *
     * @param values for a full row, all the topic's cells after the change; otherwise null
     * @param first whether the topic had no cells before
     */
    @Nullable
    RowContent change(Changeset change, @Nullable Cells values, boolean first);

    /** The row of a snapshot, or null if it has no value at all. */
    @Nullable
    RowContent current(Cells values, long nowMicros);

    /** The row for a birth, which has every column. */
    default @Nullable RowContent birth(Cells values, long nowMicros) {
        return current(values, nowMicros);
    }

    /** Whether it says something else than it did under the generation before. */
    default boolean differsFrom(Member before, Cells values) {
        return false;
    }

    /** Its last row, when it leaves the model. */
    default @Nullable RowContent farewell(long generation, long timeMicros) {
        return null;
    }

    Subject subject(Cells values);
}
