package io.tagwell.plugin.sql.internal;

import io.tagwell.api.destination.Row;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A line of {@code {{source}}}.
 *
 * @param subject what it is about. Two lines about one subject must take turns; null if it shares its predecessor's.
 * @param cells by the layout's columns: null where absent, {@link #NULL} for a null
 */
record Line(Row row, @Nullable Object subject, Object[] cells) {
    static final Object NULL = new Object();

    /** Null where the cell is absent, too. */
    @Nullable
    Object value(int column) {
        Object cell = cells[column];
        return NULL.equals(cell) ? null : cell;
    }

    boolean has(int column) {
        return cells[column] != null;
    }

    static List<Object> values(List<Line> lines, int column) {
        return lines.stream()
                .map(line -> line.value(column))
                .filter(Objects::nonNull)
                .toList();
    }
}
