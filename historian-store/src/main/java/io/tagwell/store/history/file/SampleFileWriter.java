package io.tagwell.store.history.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.history.SeriesNames;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Writes samples as row groups, with summaries of the long series. It leaves out repeats. */
public final class SampleFileWriter {
    private static final int GROUP_BYTES = 2 << 20;

    private record Uniform(int rows, long number, ColumnEncoder.Encoded encoded) {}

    private final Map<FileColumn, Uniform> uniform = new EnumMap<>(FileColumn.class);
    private final FileOutput out;
    private final Layout layout;
    private final SeriesNames names;
    private final long seal;
    private final BooleanSupplier hurried;
    private final StretchWriter stretches;
    private final String[] topics;
    private final String[] fields;
    private final int[] revisions;
    private Samples group;
    private long groupNameBytes;
    private Samples previous = new Samples(0);
    private int previousRow;
    private int series = -1;
    private String topic = "";
    private String field = "";
    private int revision;
    private long seriesRows;

    /** The row of the group at which the current series starts. */
    private int seriesStart;

    /**
     * @param seal what the column of that name holds
     * @param hurried whether the next row group is to be written quickly, and not as small as it can be
     */
    public SampleFileWriter(FileOutput out, Layout layout, SeriesNames names, long seal, BooleanSupplier hurried) {
        this.hurried = hurried;
        this.out = out;
        this.layout = layout;
        this.names = names;
        this.seal = seal;
        stretches = new StretchWriter(out, layout);
        topics = new String[layout.groupRows()];
        fields = new String[layout.groupRows()];
        revisions = new int[layout.groupRows()];
        group = new Samples(layout.groupRows());
    }

    /** Rows must come by series, time and arrival. */
    public void add(Samples from, int row) throws IOException {
        if (from.series(row) != series) {
            beginSeries(from.series(row));
        } else if (from.time(row) != previous.time(previousRow)) {
            revision = 0;
        } else if (from.sameValueAndQuality(row, previous, previousRow)) {
            return;
        } else {
            revision++;
        }
        previous = from;
        previousRow = row;
        topics[group.size()] = topic;
        fields[group.size()] = field;
        revisions[group.size()] = revision;
        group.addRow(series, from, row);
        if ((++seriesRows == layout.ownGroupRows() || isFull()) && seriesStart > 0) {
            endGroupAt(seriesStart);
        }
        if (isFull()) {
            endGroupAt(group.size());
        }
    }

    private boolean isFull() {
        return group.isFull() || group.bytes() + groupNameBytes >= GROUP_BYTES;
    }

    private void beginSeries(int next) throws IOException {
        if (seriesRows >= layout.ownGroupRows()) {
            endGroupAt(group.size());
        }
        series = next;
        topic = names.topic(next);
        field = names.field(next);
        groupNameBytes += (long) topic.length() + field.length();
        revision = 0;
        seriesRows = 0;
        seriesStart = group.size();
    }

    public void finish() throws IOException {
        endGroupAt(group.size());
        stretches.end();
    }

    /** Writes the first rows, and starts the next group with the rest. */
    private void endGroupAt(int rows) throws IOException {
        if (rows == 0) {
            return;
        }
        Samples ended = rows == group.size() ? group : group.copy(0, rows, rows);
        List<ColumnEncoder.Encoded> columns = new ArrayList<>();
        Set<ValueType> types = ended.types();
        for (FileColumn column : FileColumn.ALL) {
            columns.add(encodeOrReuse(column, ended, types));
        }
        stretches.add(ended);
        out.addGroup(ended.extent(), rows, columns);
        int rest = group.size() - rows;
        System.arraycopy(topics, rows, topics, 0, rest);
        System.arraycopy(fields, rows, fields, 0, rest);
        System.arraycopy(revisions, rows, revisions, 0, rest);
        group = group.copy(rows, group.size(), layout.groupRows());
        groupNameBytes = 0;
        seriesStart = 0;
    }

    /** Most columns are empty or hold one number throughout, and are then the same as in the group before. */
    private ColumnEncoder.Encoded encodeOrReuse(FileColumn column, Samples rows, Set<ValueType> types)
            throws IOException {
        OptionalLong only = switch (column) {
            case SEAL -> OptionalLong.of(seal);
            case QUALITY -> onlyNumber(rows.size(), rows::quality);
            case REVISION -> onlyNumber(rows.size(), row -> revisions[row]);
            default ->
                column.valueType == null || types.contains(column.valueType)
                        ? OptionalLong.empty()
                        : OptionalLong.of(0);
        };
        if (only.isEmpty()) {
            return encode(column, rows);
        }
        Uniform last = uniform.get(column);
        if (last == null || last.rows != rows.size() || last.number != only.getAsLong()) {
            last = new Uniform(rows.size(), only.getAsLong(), encode(column, rows));
            uniform.put(column, last);
        }
        return last.encoded;
    }

    private static OptionalLong onlyNumber(int rows, IntUnaryOperator cell) {
        int first = cell.applyAsInt(0);
        for (int row = 1; row < rows; row++) {
            if (cell.applyAsInt(row) != first) {
                return OptionalLong.empty();
            }
        }
        return OptionalLong.of(first);
    }

    private ColumnEncoder.Encoded encode(FileColumn column, Samples rows) throws IOException {
        ColumnEncoder encoder = new ColumnEncoder(column, rows, hurried.getAsBoolean());
        int size = rows.size();
        return switch (column) {
            case SERIES -> encoder.numbers(rows.allSeries());
            case TOPIC -> encoder.binaries(Arrays.copyOf(topics, size), name -> name.getBytes(UTF_8));
            case FIELD -> encoder.binaries(Arrays.copyOf(fields, size), name -> name.getBytes(UTF_8));
            case TIME -> encoder.numbers(rows.allTimes());
            case QUALITY -> encoder.numbers(numbers(size, rows::quality));
            case VALUE_DOUBLE, VALUE_LONG, VALUE_UNSIGNED, VALUE_BOOLEAN ->
                encoder.numbers(rows.bitsOf(requireNonNull(column.valueType)));
            case VALUE_TEXT, VALUE_JSON ->
                encoder.binaries(
                        rows.valuesOf(requireNonNull(column.valueType))
                                .map(Value::asText)
                                .toArray(String[]::new),
                        text -> text.getBytes(UTF_8));
            case VALUE_BYTES -> encoder.binaries(rows.valuesOf(ValueType.BYTES).toArray(Value[]::new), Value::asBytes);
            case SEAL -> encoder.numbers(numbers(size, row -> seal));
            case REVISION -> encoder.numbers(numbers(size, row -> revisions[row]));
        };
    }

    private static long[] numbers(int rows, IntToLongFunction cell) {
        return IntStream.range(0, rows).mapToLong(cell).toArray();
    }
}
