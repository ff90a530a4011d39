package io.tagwell.engine.csv;

import io.tagwell.engine.csv.Rows.Row;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the separator and the header in a file's first rows: the row that best names the rows with times below it. */
final class HeaderSearch {
    private static final String SEPARATORS = ",;\t|";
    private static final int SAMPLE_ROWS = 200;
    private static final int SAMPLE_CHARS = 1 << 20;
    private static final Pattern UNIT = Pattern.compile("[\\[(°%]");

    /**
     * @param dataRows how many rows below it fit
     * @param named whether the time column's name says so
     */
    private record Candidate(Header header, int dataRows, boolean named) {
        static final Comparator<Candidate> MERIT = Comparator.comparing((Candidate each) -> each.dataRows > 0)
                .thenComparing(Candidate::named)
                .thenComparing(Candidate::dataRows)
                .thenComparing(each -> ColumnNames.isTime(each.header.row().cell(each.header.time())))
                .thenComparing(each -> !each.mayBeUnits())
                .thenComparing(each -> each.header.row().width())
                .thenComparing(each -> each.header.row().line());

        boolean mayBeUnits() {
            Row row = header.row();
            return !named
                    && (row.cell(header.time()).isEmpty()
                            || row.cells().stream()
                                    .anyMatch(cell -> UNIT.matcher(cell).lookingAt()));
        }
    }

    private final Stamps stamps;
    private final char separator;
    private final List<Row> rows = new ArrayList<>();

    /** For each row, its cells that can be read as times. */
    private final List<BitSet> times = new ArrayList<>();

    private @Nullable BadFileException unreadable;

    private HeaderSearch(TextFile file, Stamps stamps, char separator) throws IOException {
        this.stamps = stamps;
        this.separator = separator;
        try (Rows all = new Rows(file, separator)) {
            for (long chars = 0; rows.size() < SAMPLE_ROWS && chars < SAMPLE_CHARS; ) {
                Row row = all.next();
                if (row == null) {
                    break;
                }
                rows.add(row);
                times.add(columns(row)
                        .filter(column -> stamps.any(row.cell(column)) != null)
                        .collect(BitSet::new, BitSet::set, BitSet::or));
                chars += row.cells().stream()
                        .mapToLong(cell -> cell.length() + 1L)
                        .sum();
            }
        } catch (BadFileException e) {
            // With the wrong separator, quotes are out of place.
            unreadable = e;
        }
    }

    static Header find(TextFile file, Stamps stamps) throws IOException {
        List<Candidate> candidates = new ArrayList<>();
        List<BadFileException> faults = new ArrayList<>();
        boolean empty = true;
        for (int i = 0; i < SEPARATORS.length(); i++) {
            HeaderSearch search = new HeaderSearch(file, stamps, SEPARATORS.charAt(i));
            IntStream.range(0, search.rows.size())
                    .forEach(row -> search.asHeader(row).ifPresent(candidates::add));
            Optional.ofNullable(search.unreadable).ifPresent(faults::add);
            empty &= search.rows.isEmpty();
        }
        Optional<Candidate> best = candidates.stream().max(Candidate.MERIT);
        if (best.isPresent()) {
            return best.get().header;
        }
        for (BadFileException fault : faults) {
            // Only the file's own separator gives that many cells.
            if (String.valueOf(fault.getMessage()).endsWith(Rows.TOO_WIDE)) {
                throw fault;
            }
        }
        if (faults.size() == SEPARATORS.length()) {
            throw faults.get(0);
        }
        throw new BadFileException(
                empty
                        ? "The file is empty."
                        : "Line 1 and those after it hold no header above rows with times. The file needs a row that"
                                + " names its columns, one of them time, between commas, semicolons, tabs or bars."
                                + " For unusual times give --date-format, and for UTF-16 --encoding.");
    }

    private static IntStream columns(Row row) {
        return IntStream.range(0, row.width());
    }

    private Optional<Candidate> asHeader(int index) {
        Row row = rows.get(index);
        if (row.width() < 2 || times.get(index).stream().anyMatch(at -> stamps.date(row.cell(at)) != null)) {
            return Optional.empty();
        }
        int[] below = IntStream.range(index + 1, rows.size())
                .filter(data -> isNamedBy(row, rows.get(data)))
                .toArray();
        return timeColumn(row, below)
                .map(header -> new Candidate(
                        header,
                        (int) Arrays.stream(below)
                                .filter(data -> times.get(data).get(header.time()))
                                .count(),
                        ColumnNames.speaksOfTime(row.cell(header.time()))))
                .filter(candidate ->
                        ColumnNames.isTime(row.cell(candidate.header.time())) || !mayBeData(index, candidate));
    }

    /** The first column may have no name: pandas writes its index so. */
    private static boolean isNamedBy(Row header, Row data) {
        return columns(data)
                .skip(1)
                .allMatch(at -> data.cell(at).isEmpty() || !header.cell(at).isEmpty());
    }

    /** A row of data whose time is spoilt must not pass for the header, with the rows above it as a title. */
    private boolean mayBeData(int index, Candidate candidate) {
        Row row = rows.get(index);
        return (!candidate.named
                        && row.cells().stream().anyMatch(cell -> Numbers.shape(cell) != Numbers.Shape.NO_NUMBER))
                || IntStream.range(0, index)
                        .anyMatch(above -> times.get(above).get(candidate.header.time())
                                && rows.get(above).width() > 1
                                && rows.get(above).cells().size() == row.cells().size());
    }

    /**
     * @param named whether its name speaks of time
     * @param exact whether its name is one that only a time column has
     * @param whole whether it gives the time of day too
     */
    private record TimeCandidate(Header header, boolean holdsTimes, boolean named, boolean exact, boolean whole) {
        /** A column named time that holds none beats a column of no such name: its first row then gets the blame. */
        static final Comparator<TimeCandidate> MERIT = Comparator.comparing(
                        (TimeCandidate each) -> each.exact || (each.named && each.holdsTimes))
                .thenComparing(TimeCandidate::holdsTimes)
                .thenComparing(TimeCandidate::whole)
                .thenComparing(TimeCandidate::exact)
                .thenComparing(each -> -each.header.time());
    }

    private Optional<Header> timeColumn(Row row, int[] below) {
        // By the data's line: a search for each column of dates would be quadratic in the columns.
        Map<Long, Integer> clocks = new HashMap<>();
        return columns(row)
                .mapToObj(column -> asTime(row, column, below, clocks))
                .filter(each -> each.holdsTimes || each.named)
                .max(TimeCandidate.MERIT)
                .map(TimeCandidate::header);
    }

    private TimeCandidate asTime(Row row, int column, int[] below, Map<Long, Integer> clocks) {
        boolean named = ColumnNames.speaksOfTime(row.cell(column));
        Row data = Arrays.stream(below)
                .filter(each -> times.get(each).get(column))
                .mapToObj(rows::get)
                .findFirst()
                .orElse(new Row(0, List.of()));
        // A large counter is no time, unless its place or its name says so.
        Stamp stamp = named || column == 0 ? stamps.any(data.cell(column)) : stamps.date(data.cell(column));
        int clock = stamp == null || stamp.hasClock()
                ? Header.NONE
                : clocks.computeIfAbsent(data.line(), line -> clockColumn(row, data));
        return new TimeCandidate(
                new Header(separator, row, column, clock),
                stamp != null,
                named,
                ColumnNames.isTime(row.cell(column)),
                stamp != null && (stamp.hasClock() || clock != Header.NONE));
    }

    private static int clockColumn(Row header, Row data) {
        return columns(header)
                .filter(at -> Stamps.isClock(data.cell(at)) && ColumnNames.isTimeOfDay(header.cell(at)))
                .findFirst()
                .orElse(Header.NONE);
    }
}
