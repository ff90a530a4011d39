package io.tagwell.engine.transfer;

import io.tagwell.api.value.Value;
import io.tagwell.engine.csv.CsvTable;
import io.tagwell.engine.history.Historian;
import io.tagwell.engine.series.Series;
import io.tagwell.store.history.Pace;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.table.ArrowStream;
import io.tagwell.store.table.Column;
import io.tagwell.store.table.ParquetStream;
import io.tagwell.store.table.TableWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;

/**
 * Streams the samples of many series as one table, in time order. Memory does not grow with the range.
 *
 * @param series each once
 * @param fromMicros inclusive
 * @param toMicros exclusive
 */
public record Export(Historian historian, List<Series> series, long fromMicros, long toMicros) {
    static final Column TIME = new Column("time", Column.Type.TIME);

    private static final Column TOPIC = new Column("topic", Column.Type.TEXT);
    private static final Column FIELD = new Column("field", Column.Type.TEXT);
    private static final Column VALUE = new Column("value", Column.Type.DOUBLE);
    private static final Column QUALITY = new Column("quality", Column.Type.LONG);
    private static final List<Column> LONG_CSV = List.of(TIME, TOPIC, FIELD, VALUE, QUALITY);

    /** A typed column cannot hold every value. So {@code value} has the numbers, and the rest what a double cannot. */
    private static final List<Column> LONG_TYPED = List.of(
            TIME,
            TOPIC,
            FIELD,
            VALUE,
            QUALITY,
            new Column("value_long", Column.Type.LONG),
            new Column("value_unsigned", Column.Type.UNSIGNED_LONG),
            new Column("value_boolean", Column.Type.BOOLEAN),
            new Column("value_text", Column.Type.TEXT),
            new Column("value_json", Column.Type.TEXT),
            new Column("value_bytes", Column.Type.BYTES));

    /** A kind of file. */
    public enum Format {
        CSV,
        ARROW,
        PARQUET;

        TableWriter open(List<Column> columns, OutputStream out) throws IOException {
            return switch (this) {
                case CSV -> new CsvTable(columns, out);
                case ARROW -> ArrowStream.open(columns, out);
                case PARQUET -> ParquetStream.open(columns, out);
            };
        }
    }

    /** A row for each sample. */
    public void writeLong(Format format, boolean allVersions, OutputStream out) throws IOException {
        Places places = new Places(series);
        try (SampleCursor samples = read(allVersions)) {
            TableWriter table = format.open(format == Format.CSV ? LONG_CSV : LONG_TYPED, out);
            while (samples.next()) {
                Series one = series.get(places.of(samples.series()));
                Value value = samples.value();
                table.set(0, Value.of(samples.timeMicros()));
                table.set(1, Value.of(one.topic().name()));
                table.set(2, Value.of(one.field()));
                table.set(3, format == Format.CSV || value.isNumber() ? value : Value.NULL);
                table.set(4, Value.of(samples.quality()));
                if (format != Format.CSV) {
                    setExactly(table, value);
                }
                table.endRow();
            }
            table.finish();
        }
    }

    private static void setExactly(TableWriter table, Value value) {
        switch (value.type()) {
            case NULL, DOUBLE -> {}
            case LONG -> table.set(5, value);
            case UNSIGNED_LONG -> table.set(6, value);
            case BOOLEAN -> table.set(7, value);
            case TEXT -> table.set(8, value);
            case JSON -> table.set(9, value);
            case BYTES -> table.set(10, value);
        }
    }

    /** Why these series make no wide table, if they do not. */
    public Optional<String> obstacleToWide() {
        return WideTable.obstacle(series);
    }

    /** A row for each time, and a column for each series. The range is read twice, first for the columns' types. */
    public void writeWide(Format format, OutputStream out) throws IOException {
        try (SampleCursor samples = read(false)) {
            WideTable table = new WideTable(series);
            table.survey(samples);
            samples.rewind();
            table.write(samples, format, out);
        }
    }

    /** Sentences for the reader, if damage has taken samples that the table might have shown. */
    public List<String> warnings() {
        return historian.warnings(ids(), fromMicros, toMicros);
    }

    private SampleCursor read(boolean allVersions) throws IOException {
        return historian.read(ids(), fromMicros, toMicros, allVersions, Pace.EXPORT);
    }

    private int[] ids() {
        return series.stream().mapToInt(Series::id).toArray();
    }
}
