package io.tagwell.launcher.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.launcher.text.Printable;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints a hub's JSON for a person: aligned lines, with what is nested indented under its name. */
final class Layout {
    private static final String STEP = "  ";
    private static final List<String> SIZE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
    private static final String BYTES = "Bytes";
    private static final String SECONDS = "seconds";

    private final PrintWriter out;

    Layout(PrintWriter out) {
        this.out = out;
    }

    /** Leaves out what is null or empty, and counters that are 0. */
    void section(String key, JsonNode value) {
        section("", key, value, false);
    }

    private void section(String indent, String key, JsonNode value, boolean withinCounters) {
        boolean counters = withinCounters || key.equals("counters");
        if (isBlank(value, counters)) {
            return;
        }
        out.println(indent + heading(key));
        String inner = indent + STEP;
        if (value.isObject()) {
            printAligned(
                    inner,
                    value.propertyStream()
                            .filter(field -> field.getValue().isValueNode() && !isBlank(field.getValue(), counters))
                            .map(field -> List.of(heading(field.getKey()), cell(field.getKey(), field.getValue())))
                            .toList());
            value.propertyStream()
                    .filter(field -> field.getValue().isContainerNode())
                    .forEach(field -> section(inner, field.getKey(), field.getValue(), counters));
        } else if (value.path(0).isObject()) {
            table(
                    inner,
                    value,
                    value.valueStream()
                            .flatMap(JsonNode::propertyStream)
                            .map(Map.Entry::getKey)
                            .distinct()
                            .toList());
        } else {
            value.forEach(each -> out.println(inner + cell(key, each)));
        }
    }

    private static boolean isBlank(JsonNode value, boolean counters) {
        if (value.isContainerNode()) {
            return value.valueStream().allMatch(each -> isBlank(each, counters));
        }
        return value.isNull() || value.isMissingNode() || (counters && value.isNumber() && value.asLong() == 0);
    }

    /** One line for each record. */
    void list(String title, JsonNode records, List<String> keys) {
        out.println(title);
        if (records.isEmpty()) {
            out.println(STEP + "none");
        } else {
            table(STEP, records, keys);
        }
    }

    private void table(String indent, JsonNode records, List<String> keys) {
        List<List<String>> rows = new ArrayList<>();
        rows.add(keys.stream().map(Layout::heading).toList());
        records.forEach(record ->
                rows.add(keys.stream().map(key -> cell(key, record.path(key))).toList()));
        printAligned(indent, rows);
    }

    private void printAligned(String indent, List<List<String>> rows) {
        Map<Integer, Integer> widths = new HashMap<>();
        for (List<String> row : rows) {
            for (int i = 0; i < row.size(); i++) {
                widths.merge(i, row.get(i).length(), Math::max);
            }
        }
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder(indent);
            for (int i = 0; i < row.size(); i++) {
                line.append(row.get(i)).append(STEP);
                line.append(" ".repeat(widths.getOrDefault(i, 0) - row.get(i).length()));
            }
            out.println(line.toString().stripTrailing());
        }
    }

    /** {@code deadLetters} becomes "Dead letters". A unit in the key gives way to the one in the cell. */
    private static String heading(String key) {
        String words = Printable.escape(key)
                .replaceFirst(BYTES + "$", "Size")
                .replaceFirst("^" + SECONDS, "time")
                .replaceAll("(?<=[a-z])(?=[A-Z])", " ")
                .toLowerCase(Locale.ROOT);
        return words.isEmpty() ? words : Character.toUpperCase(words.charAt(0)) + words.substring(1);
    }

    private static String cell(String key, JsonNode value) {
        if (isBlank(value, false)) {
            return "-";
        } else if (value.isArray()) {
            return value.valueStream().map(each -> cell(key, each)).collect(Collectors.joining(", "));
        } else if (value.isObject()) {
            return value.propertyStream()
                    .map(field -> heading(field.getKey()) + ": " + cell(field.getKey(), field.getValue()))
                    .collect(Collectors.joining("; "));
        } else if (value.isBoolean()) {
            return value.asBoolean() ? "yes" : "no";
        } else if (value.isNumber() && key.endsWith(BYTES)) {
            return size(value.asLong());
        } else if (value.isNumber() && key.startsWith(SECONDS)) {
            return time(Duration.ofSeconds(value.asLong()));
        }
        return Printable.escape(value.asText());
    }

    private static String size(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, unit), SIZE_UNITS.get(unit));
    }

    private static String time(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + " d " + time.toHoursPart() + " h";
        }
        return time.toHours() + " h " + time.toMinutesPart() + " min";
    }
}
