package io.tagwell.plugin.sparkplug.internal.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One cell, in Sparkplug's terms.
 *
 * @param declared the model's type, or null where the value decides
 * @param quality 0, 192 or 500
 */
record Reading(
        String name,
        String instance,
        @Nullable DataType declared,
        Value value,
        int quality,
        long timeMicros,
        boolean historical) {
    private static final String DESCRIPTION = "TypeDescription";

    /** A metric needs a name, and a JSON key may be empty. */
    private static final String UNNAMED = "(empty)";

    /** In OPC's codes these two bits tell good from uncertain and bad. */
    private static final int MAJOR_BITS = 0xC0;

    /** A row's readings, oldest first, as a payload must list them. */
    static List<Reading> of(Row row) {
        List<Reading> readings = new ArrayList<>(row.cellCount());
        if (row.kind() == RowKind.DESCRIPTION) {
            Value document = Value.of(new String(row.payload(), UTF_8));
            readings.add(new Reading(
                    DESCRIPTION,
                    row.instance(),
                    DataType.STRING,
                    document,
                    Quality.GOOD,
                    row.timeMicros(),
                    row.historical()));
        }
        for (int cell = 0; cell < row.cellCount(); cell++) {
            Column column = row.column(cell);
            List<String> path = column.path();
            String name = path.size() == 1 ? path.get(0) : String.join("/", path);
            Value value = row.value(cell);
            DataType type =
                    column.type().isPresent() ? MetricTypes.of(column.type().get(), value) : null;
            if (type == DataType.DATE_TIME && !value.isNull()) {
                value = Value.of(Micros.toInstant(value.asLong()).toString());
            }
            readings.add(new Reading(
                    name.isEmpty() ? UNNAMED : name,
                    row.instance(),
                    type,
                    value,
                    quality(row.quality(cell)),
                    row.sampledMicros(cell),
                    row.historical()));
        }
        readings.sort(Comparator.comparingLong(Reading::timeMicros));
        return readings;
    }

    private static int quality(int code) {
        int major = code & MAJOR_BITS;
        return code != Quality.STALE && (major == Quality.GOOD || major == Quality.BAD) ? major : Quality.STALE;
    }

    /** The type that it would be born with. */
    DataType type() {
        return declared != null ? declared : MetricTypes.of(value);
    }

    /** The same metric with no value. */
    Reading blank(long atMicros) {
        return new Reading(name, instance, declared, Value.NULL, Quality.GOOD, atMicros, false);
    }

    /** Whether it tells nothing new. A property that awaits its first sample is null anew in every full row. */
    boolean repeats(Reading other) {
        return (timeMicros == other.timeMicros || (declared != null && value.isNull()))
                && quality == other.quality
                && value.equals(other.value);
    }
}
