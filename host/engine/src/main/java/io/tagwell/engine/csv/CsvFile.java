package io.tagwell.engine.csv;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.csv.CsvOptions.DecimalMark;
import io.tagwell.engine.csv.Rows.Row;
import io.tagwell.engine.payload.Limits;
import io.tagwell.engine.payload.Qualities;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A CSV file of samples that has been checked to its end, so that reading it cannot fail on its content. Memory grows
 * with its series, and not with its rows. One thread at a time.
 */
public final class CsvFile {
    /** How often {@link #check} goes through the whole file. */
    public static final int CHECKING_PASSES = 2;

    private static final int MAX_SERIES = 100_000;
    private static final long MAX_NAMES_CHARS = 16 << 20;
    private static final int MAX_UNIT_ROWS = 2;
    private static final int MAX_NAMED_IN_NOTE = 5;

    /** Opens the file at its start. */
    public interface Bytes {
        InputStream open() throws IOException;
    }

    /** Takes samples in the order of the file. */
    public interface Sink {
        /** @param series its place in {@link #series()} */
        void accept(int series, long timeMicros, Value value, int quality) throws IOException;
    }

    /** @param topic empty if the file gives none */
    public record SeriesName(String topic, String field) implements Comparable<SeriesName> {
        /** So that names with equal hashes cannot make a map slow. */
        @Override
        public int compareTo(SeriesName other) {
            int byTopic = topic.compareTo(other.topic);
            return byTopic != 0 ? byTopic : field.compareTo(other.field);
        }
    }

    private interface RowAction {
        void accept(Row row) throws IOException;
    }

    private final TextFile text;
    private final Header header;
    private final Layout layout;
    private final TimeColumn times;
    private final Map<SeriesName, RowSource> sources = new HashMap<>();
    private final List<SeriesCells> series = new ArrayList<>();
    private final List<Long> unitLines = new ArrayList<>();
    private final Rivalry rivalry = new Rivalry();
    private long rows;
    private long namesChars;

    private CsvFile(TextFile text, CsvOptions options) throws IOException {
        this.text = text;
        Stamps stamps = new Stamps(options.dateFormat());
        header = HeaderSearch.find(text, stamps);
        layout = new Layout(header);
        times = new TimeColumn(stamps, options.zone());
    }

    /** @throws BadFileException for the first fault */
    public static CsvFile check(Bytes bytes, CsvOptions options) throws IOException {
        TextFile text = TextFile.of(bytes, options.encoding());
        try {
            CsvFile file = new CsvFile(text, options);
            file.forEachRow(file::look);
            file.settle(options.decimal());
            file.forEachRow(row -> file.timeOf(row, file.sourceOf(row)));
            return file;
        } catch (CharacterCodingException e) {
            throw text.wrongEncoding();
        }
    }

    /** Those that have a sample. */
    public List<SeriesName> series() {
        return series.stream().map(each -> each.name).toList();
    }

    public long rows() {
        return rows;
    }

    /** Sentences on what was left out, or may not be what the user expects. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        unitLines.forEach(line -> notes.add("Line " + line + " was taken for units, and left out."));
        if (!layout.ignored.isEmpty()) {
            notes.add("Columns that were left out: "
                    + some(layout.ignored.stream().map(layout::name).toList()));
        }
        List<String> mixed = series.stream()
                .filter(SeriesCells::hasTextAmongNumbers)
                .map(each -> each.name.field())
                .toList();
        if (!mixed.isEmpty()) {
            notes.add("Fields with text among their numbers, which stays text: " + some(mixed));
        }
        return notes;
    }

    private static String some(List<String> names) {
        return names.stream()
                        .limit(MAX_NAMED_IN_NOTE)
                        .map(BadFileException::quote)
                        .collect(Collectors.joining(", "))
                + (names.size() > MAX_NAMED_IN_NOTE ? " and " + (names.size() - MAX_NAMED_IN_NOTE) + " more." : ".");
    }

    public void read(Sink sink) throws IOException {
        forEachRow(row -> {
            RowSource source = sourceOf(row);
            long time = timeOf(row, source);
            for (int i = 0; i < source.series.length; i++) {
                Layout.Values column = layout.values.get(i);
                String cell = row.cell(column.column());
                int quality = qualityOf(row, column);
                boolean hasQuality = quality != Qualities.NONE;
                if (hasQuality || !cell.isEmpty()) {
                    SeriesCells cells = requireNonNull(source.series[i]);
                    Value value = cells.read(cell, hasQuality);
                    int implied = value.isNull() ? Quality.BAD : Quality.GOOD;
                    sink.accept(cells.index, time, value, hasQuality ? quality : implied);
                }
            }
        });
    }

    private void forEachRow(RowAction action) throws IOException {
        sources.values().forEach(source -> source.course = new Course());
        unitLines.clear();
        boolean begun = false;
        try (Rows all = new Rows(text, header.separator())) {
            for (Row row = all.next(); row != null; row = all.next()) {
                // Files that were joined repeat their header.
                if (row.line() <= header.row().line()
                        || row.cells().equals(header.row().cells())) {
                    continue;
                }
                if (!begun && unitLines.size() < MAX_UNIT_ROWS && isUnits(row)) {
                    unitLines.add(row.line());
                } else {
                    begun = true;
                    action.accept(row);
                }
            }
        }
    }

    private boolean isUnits(Row row) {
        return header.timeOf(row).chars().noneMatch(Character::isDigit)
                && row.cells().stream().allMatch(cell -> Numbers.shape(cell) == Numbers.Shape.NO_NUMBER);
    }

    private long timeOf(Row row, RowSource source) throws BadFileException {
        return times.read(row.line(), header.timeOf(row), source.course);
    }

    private void look(Row row) throws BadFileException {
        times.look(row.line(), header.timeOf(row));
        layout.checkShape(row);
        rows++;
        RowSource source = sourceOf(row);
        List<String> context = new ArrayList<>();
        layout.ignored.forEach(column -> context.add(row.cell(column)));
        for (int i = 0; i < source.series.length; i++) {
            Layout.Values column = layout.values.get(i);
            String cell = row.cell(column.column());
            boolean hasQuality = qualityOf(row, column) != Qualities.NONE;
            if (hasQuality || !cell.isEmpty()) {
                SeriesCells cells = source.series[i] != null ? source.series[i] : addSeries(row, column.name());
                source.series[i] = cells;
                if (!cells.look(row.line(), cell, hasQuality) && source.series.length > 1) {
                    context.add(cell);
                }
            }
        }
        rivalry.look(source.trail, row.line(), header.timeOf(row), context);
    }

    private RowSource sourceOf(Row row) throws BadFileException {
        SeriesName name = layout.nameIn(row);
        RowSource source = sources.get(name);
        if (source == null) {
            namesChars += (long) name.topic().length() + name.field().length();
            if ((sources.size() + 1L) * layout.values.size() > MAX_SERIES || namesChars > MAX_NAMES_CHARS) {
                throw new BadFileException(
                        row.line(), "the limit is 100,000 series a file, and 16,777,216 characters of their names.");
            }
            source = new RowSource(layout.values.size());
            sources.put(name, source);
        }
        return source;
    }

    private SeriesCells addSeries(Row row, SeriesName inHeader) throws BadFileException {
        SeriesName inRow = layout.nameIn(row);
        String topic = inRow.topic().isEmpty() ? inHeader.topic() : inRow.topic();
        String field = layout.isLong() ? inRow.field() : inHeader.field();
        Optional<String> fault = topic.isEmpty() ? Optional.empty() : Topics.fault(topic);
        if (fault.isPresent()) {
            throw Example.of(inRow.topic().isEmpty() ? header.row().line() : row.line(), topic)
                    .fault("cannot be a topic: " + fault.get() + ".");
        }
        if (field.length() > Limits.MAX_NAME_CHARS) {
            throw Example.of(layout.isLong() ? row.line() : header.row().line(), field)
                    .fault("is too long: the limit is 1,024 characters a field name.");
        }
        SeriesCells added = new SeriesCells(new SeriesName(topic, field), series.size());
        series.add(added);
        return added;
    }

    /** {@link Qualities#NONE} if the row gives none. */
    private static int qualityOf(Row row, Layout.Values column) throws BadFileException {
        String cell = column.quality() == Header.NONE ? "" : row.cell(column.quality());
        if (cell.isEmpty()) {
            return Qualities.NONE;
        }
        int quality = Qualities.of(
                Numbers.shape(cell) == Numbers.Shape.PLAIN
                        ? Numbers.read(cell, DecimalMark.POINT)
                        : CellText.read(cell));
        if (quality == Qualities.NONE) {
            throw Example.of(row.line(), cell)
                    .fault("is not a quality, which is Good, Uncertain, Bad, true, false or a code up to 65535.");
        }
        return quality;
    }

    private void settle(@Nullable DecimalMark stated) throws BadFileException {
        if (series.isEmpty()) {
            throw new BadFileException(header.row().line(), "there are no values below this header.");
        }
        times.settle();
        rivalry.check(rows);
        List<DecimalMark> shown = Arrays.stream(DecimalMark.values())
                .filter(mark -> series.stream().anyMatch(each -> each.shows(mark)))
                .toList();
        for (SeriesCells each : series) {
            each.settle(stated, shown.size() == 1 ? shown.get(0) : null, header.separator());
        }
    }
}
