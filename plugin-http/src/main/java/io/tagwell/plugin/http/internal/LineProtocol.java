package io.tagwell.plugin.http.internal;

import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Row;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.http.Url;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes one subscription's rows as InfluxDB lines. */
final class LineProtocol {
    /** On every line, so that instances which share a measurement and a time do not overwrite each other. */
    static final String INSTANCE_TAG = "instanceUri";

    private static final long EXACT_IN_A_DOUBLE = 1L << 53;
    private static final Map<String, Long> NANOS_BY_PRECISION = Map.ofEntries(
            Map.entry("n", 1L),
            Map.entry("ns", 1L),
            Map.entry("nanosecond", 1L),
            Map.entry("auto", 1L),
            Map.entry("u", 1000L),
            Map.entry("us", 1000L),
            Map.entry("microsecond", 1000L),
            Map.entry("ms", 1_000_000L),
            Map.entry("millisecond", 1_000_000L),
            Map.entry("s", 1_000_000_000L),
            Map.entry("second", 1_000_000_000L));

    private final Map<String, String> fixedTags;
    private final Set<String> tagColumns;

    LineProtocol(Settings subscription) {
        fixedTags = subscription.get(Keys.TAGS);
        tagColumns = Set.copyOf(subscription.get(Keys.TAG_COLUMNS));
    }

    /** The address with its precision stated. */
    static Url withPrecision(Url url) {
        if (url.parameter("precision").isPresent()) {
            return url;
        }
        String path = url.uri().getRawPath();
        return url.with(
                "?precision=" + (path.endsWith("/write_lp") ? "nanosecond" : path.endsWith("/v2/write") ? "ns" : "n"));
    }

    /** Nothing for a precision that we cannot write. */
    static Optional<Long> nanosPerUnit(Url url) {
        return Optional.ofNullable(
                NANOS_BY_PRECISION.get(url.parameter("precision").orElse("n")));
    }

    /** The line, with its end. Empty if the row has nothing that a line can hold. */
    String line(Row row, long nanosPerUnit) {
        Map<String, String> tags = new TreeMap<>(fixedTags);
        Map<String, String> fields = new LinkedHashMap<>();
        Map<String, String> notes = new LinkedHashMap<>();
        for (int cell = 0; cell < row.cellCount(); cell++) {
            Column column = row.column(cell);
            String name = String.join(".", column.path());
            Value value = row.value(cell);
            boolean writable =
                    !value.isNull() && (value.type() != ValueType.DOUBLE || Double.isFinite(value.asDouble()));
            if (writable && (tagColumns.contains(name) || tagColumns.contains(column.name()))) {
                tags.put(name, value.toString());
            } else if (writable) {
                addField(name, column.type().orElse(null), value, fields, notes);
            }
            if (row.quality(cell) != Quality.GOOD) {
                notes.put(name + "_quality", row.quality(cell) + "i");
            }
        }
        notes.forEach((name, value) -> fields.put(unused(name, fields.keySet()), value));
        if (fields.isEmpty()) {
            return "";
        }
        tags.put(unused(INSTANCE_TAG, tags.keySet()), row.instance());
        StringBuilder line = new StringBuilder(measurement(row.address(Keys.MEASUREMENT)));
        tags.forEach((name, value) ->
                line.append(value.isEmpty() ? "" : "," + key(name, tags.keySet()) + "=" + escape(value)));
        char separator = ' ';
        for (Map.Entry<String, String> field : fields.entrySet()) {
            line.append(separator)
                    .append(key(field.getKey(), fields.keySet()))
                    .append('=')
                    .append(field.getValue());
            separator = ',';
        }
        long time = nanosPerUnit == 1
                ? Math.multiplyExact(row.timeMicros(), 1000)
                : Math.floorDiv(row.timeMicros(), nanosPerUnit / 1000);
        return line.append(' ').append(time).append('\n').toString();
    }

    /** A field keeps the type of its first value for ever, so a number is a float unless its column is declared whole. */
    private static void addField(
            String name,
            @Nullable DataType declared,
            Value value,
            Map<String, String> fields,
            Map<String, String> notes) {
        if (declared == DataType.DATE_TIME) {
            fields.put(name, quote(Micros.toInstant(value.asLong()).toString()));
        } else if (value.type() == ValueType.BOOLEAN) {
            fields.put(name, value.toString());
        } else if (value.type() == ValueType.LONG
                && declared != null
                && declared != DataType.UINT64
                && declared != DataType.DECIMAL) {
            fields.put(name, value + "i");
        } else if (value.isNumber() || declared == DataType.DECIMAL) {
            double nearest = value.isNumber() ? value.asDouble() : Double.parseDouble(value.toString());
            if (Double.isFinite(nearest)) {
                fields.put(name, Double.toString(nearest));
            }
            if (value.type() != ValueType.DOUBLE && (!value.isNumber() || Math.abs(nearest) >= EXACT_IN_A_DOUBLE)) {
                notes.put(name + "_exact", quote(value.toString()));
            }
        } else {
            fields.put(name, quote(value.toString()));
        }
    }

    private static String unused(String name, Set<String> taken) {
        String free = name;
        while (taken.contains(free)) {
            free += "_";
        }
        return free;
    }

    /** InfluxDB takes no key that is empty or named time. */
    private static String key(String name, Set<String> taken) {
        return escape(name.isEmpty() || name.equals("time") ? unused(name, taken) : name);
    }

    private static String escape(String text) {
        return withoutDelimiters(text).replace("=", "\\=");
    }

    /** A leading # would make the line a comment. */
    private static String measurement(String text) {
        return text.isEmpty()
                ? "_"
                : withoutDelimiters(text.replace("\\", "\\\\")).replaceFirst("^#", "%23");
    }

    /** The protocol has no way to write a line end, nor a backslash that stands before a delimiter. */
    private static String withoutDelimiters(String text) {
        String safe = text.indexOf('\\') < 0 ? text : text.replaceAll("\\\\(?=[, =]|\\z)", "%5C");
        return oneLine(safe).replace(",", "\\,").replace(" ", "\\ ");
    }

    private static String quote(String text) {
        return '"' + oneLine(text).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    private static String oneLine(String text) {
        return text.replace("\n", "\\n").replace("\r", "\\r");
    }
}
