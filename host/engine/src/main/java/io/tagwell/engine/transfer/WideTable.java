package io.tagwell.engine.transfer;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.csv.ColumnNames;
import io.tagwell.engine.csv.CsvFile;
import io.tagwell.engine.series.Series;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.table.Column;
import io.tagwell.store.table.TableWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A column for each series, of the narrowest type that holds all its values, and one for its quality where needed. */
final class WideTable {
    private static final int MAX_SERIES = 10_000;

    /** The kinds of sample, as bits. */
    private static final int BOOLEAN = 1;

    private static final int NATURAL = 1 << 1;
    private static final int NEGATIVE = 1 << 2;
    private static final int UNSIGNED = 1 << 3;
    private static final int DOUBLE = 1 << 4;
    private static final int TEXT = 1 << 5;
    private static final int BYTES = 1 << 6;
    private static final int TOO_LONG_FOR_DOUBLE = 1 << 7;
    private static final int NEEDS_QUALITY = 1 << 8;
    private static final int NUMBERS = NATURAL | NEGATIVE | UNSIGNED | DOUBLE;

    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private final List<Series> series;
    private final Places places;
    private final int[] kinds;

    WideTable(List<Series> series) {
        this.series = series;
        places = new Places(series);
        kinds = new int[series.size()];
    }

    static Optional<String> obstacle(List<Series> series) {
        if (series.size() > MAX_SERIES) {
            return Optional.of("The limit is 10,000 series in a wide table.");
        }
        List<String> names = names(series);
        return names.stream()
                .map(ColumnNames::ofQuality)
                .filter(Set.copyOf(names)::contains)
                .findFirst()
                .map(name -> "In a wide table, the series " + name + " would pass for another's quality.");
    }

    private static List<String> names(List<Series> series) {
        return ColumnNames.ofWideTable(series.stream()
                .map(one -> new CsvFile.SeriesName(one.topic().name(), one.field()))
                .toList());
    }

    void survey(SampleCursor samples) throws IOException {
        while (samples.next()) {
            kinds[places.of(samples.series())] |= kindOf(samples.value(), samples.quality());
        }
    }

    /** Without its quality, a null could not be told from no sample. */
    private static int kindOf(Value value, int quality) {
        int kind = switch (value.type()) {
            case NULL -> NEEDS_QUALITY;
            case BOOLEAN -> BOOLEAN;
            case LONG ->
                (value.asLong() < 0 ? NEGATIVE : NATURAL)
                        | (value.asLong() < -EXACT_IN_DOUBLE || value.asLong() > EXACT_IN_DOUBLE
                                ? TOO_LONG_FOR_DOUBLE
                                : 0);
            case UNSIGNED_LONG -> UNSIGNED | TOO_LONG_FOR_DOUBLE;
            case DOUBLE -> DOUBLE | (Double.isFinite(value.asDouble()) ? 0 : NEEDS_QUALITY);
            case TEXT, JSON -> TEXT;
            case BYTES -> BYTES;
        };
        return kind | (quality == Quality.GOOD ? 0 : NEEDS_QUALITY);
    }

    private static Column.Type typeOf(int kinds) {
        int values = kinds & ~NEEDS_QUALITY;
        if (values == 0) {
            return Column.Type.DOUBLE;
        } else if (values == BOOLEAN) {
            return Column.Type.BOOLEAN;
        } else if (values == BYTES) {
            return Column.Type.BYTES;
        } else if ((values & ~(NATURAL | NEGATIVE | TOO_LONG_FOR_DOUBLE)) == 0) {
            return Column.Type.LONG;
        } else if ((values & ~(NATURAL | UNSIGNED | TOO_LONG_FOR_DOUBLE)) == 0) {
            return Column.Type.UNSIGNED_LONG;
        }
        return (values & ~NUMBERS) == 0 ? Column.Type.DOUBLE : Column.Type.TEXT;
    }

    /** An import takes text among numbers for a typing error, unless it has a quality. */
    private static boolean hasQuality(int kinds) {
        return (kinds & NEEDS_QUALITY) != 0 || ((kinds & TEXT) != 0 && (kinds & NUMBERS) != 0);
    }

    void write(SampleCursor samples, Export.Format format, OutputStream out) throws IOException {
        int[] columnOf = new int[series.size()];
        TableWriter table = format.open(columns(columnOf), out);
        boolean more = samples.next();
        while (more) {
            long time = samples.timeMicros();
            table.set(0, Value.of(time));
            for (; more && samples.timeMicros() == time; more = samples.next()) {
                int place = places.of(samples.series());
                table.set(columnOf[place], samples.value());
                if (hasQuality(kinds[place])) {
                    table.set(columnOf[place] + 1, Value.of(samples.quality()));
                }
            }
            table.endRow();
        }
        table.finish();
    }

    /** Also gives the number of each series' column. */
    private List<Column> columns(int[] columnOf) {
        List<String> names = names(series);
        List<Column> columns = new ArrayList<>(List.of(Export.TIME));
        for (int place = 0; place < series.size(); place++) {
            columnOf[place] = columns.size();
            columns.add(new Column(names.get(place), typeOf(kinds[place])));
            if (hasQuality(kinds[place])) {
                columns.add(new Column(ColumnNames.ofQuality(names.get(place)), Column.Type.LONG));
            }
        }
        return columns;
    }
}
