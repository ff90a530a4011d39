package io.tagwell.engine.csv;

import io.tagwell.engine.csv.ColumnNames.Role;
import io.tagwell.engine.csv.CsvFile.SeriesName;
import io.tagwell.engine.csv.Rows.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What each column of a table is for. A long table names the field in each row, and a wide one in its header. */
final class Layout {
    /**
     * A column of values.
     *
     * @param name as far as the header gives it
     * @param quality the column of their quality, or {@link Header#NONE}
     */
    record Values(int column, SeriesName name, int quality) {}

    final List<Values> values = new ArrayList<>();

    /** Columns with a name that are not imported. */
    final List<Integer> ignored = new ArrayList<>();

    private final Header header;
    private final List<Integer> fieldColumns = new ArrayList<>();
    private final int[] unnamed;
    private final int topicColumn;

    Layout(Header header) throws BadFileException {
        this.header = header;
        Row names = header.row();
        List<Integer> free = IntStream.range(0, names.width())
                .filter(at -> at != header.time()
                        && at != header.clock()
                        && !names.cell(at).isEmpty())
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        unnamed = IntStream.range(1, names.width())
                .filter(at -> at != header.time() && names.cell(at).isEmpty())
                .toArray();
        checkDistinct(free);
        topicColumn = take(free, Role.TOPIC);
        int value = find(free, Role.VALUE);
        int quality = value == Header.NONE ? Header.NONE : take(free, Role.QUALITY);
        if (value != Header.NONE && find(free, Role.FIELD) != Header.NONE) {
            values.add(new Values(take(free, Role.VALUE), new SeriesName("", ""), quality));
            free.forEach(at -> (ColumnNames.role(name(at)) == Role.FIELD ? fieldColumns : ignored).add(at));
        } else {
            addWide(free, value, quality);
        }
        if (values.isEmpty()) {
            throw new BadFileException(names.line(), "the header has no column of values.");
        }
    }

    private void checkDistinct(List<Integer> columns) throws BadFileException {
        Set<String> seen = new HashSet<>();
        for (int column : columns) {
            if (!seen.add(name(column))) {
                throw Example.of(header.row().line(), name(column)).fault("names two columns.");
            }
        }
    }

    private int find(List<Integer> columns, Role role) {
        return columns.stream()
                .filter(at -> ColumnNames.role(name(at)) == role)
                .findFirst()
                .orElse(Header.NONE);
    }

    private int take(List<Integer> columns, Role role) {
        Integer found = find(columns, role);
        columns.remove(found);
        return found;
    }

    private void addWide(List<Integer> columns, int value, int qualityOfValue) {
        for (int i = 0; i < columns.size(); i++) {
            int column = columns.get(i);
            String field = name(column);
            int quality = column == value ? qualityOfValue : Header.NONE;
            if (i + 1 < columns.size() && name(columns.get(i + 1)).equals(ColumnNames.ofQuality(field))) {
                quality = columns.get(++i);
            }
            boolean isDefault = column == value && field.equalsIgnoreCase("value");
            values.add(new Values(column, new SeriesName("", isDefault ? "value" : field), quality));
        }
        splitTopics();
    }

    /** Only where an export would have joined them, since other files have names such as Pump#1. */
    private void splitTopics() {
        if (topicColumn != Header.NONE
                || !header.row().cell(0).equals("time")
                || values.stream().anyMatch(each -> each.name.field().indexOf(ColumnNames.JOINT) < 1)) {
            return;
        }
        List<Values> split = values.stream()
                .map(each -> {
                    String joined = each.name.field();
                    int joint = joined.indexOf(ColumnNames.JOINT);
                    SeriesName name = new SeriesName(joined.substring(0, joint), joined.substring(joint + 1));
                    return new Values(each.column, name, each.quality);
                })
                .toList();
        if (ColumnNames.needTopics(split.stream().map(Values::name).toList())) {
            values.clear();
            values.addAll(split);
        }
    }

    String name(int column) {
        return CellText.unguard(header.row().cell(column));
    }

    boolean isLong() {
        return !fieldColumns.isEmpty();
    }

    /** As far as the row gives it. The cells of several columns of names are joined with dots. */
    SeriesName nameIn(Row row) throws BadFileException {
        StringJoiner field = new StringJoiner(".");
        for (int column : fieldColumns) {
            field.add(required(row, column));
        }
        return new SeriesName(topicColumn == Header.NONE ? "" : required(row, topicColumn), field.toString());
    }

    private String required(Row row, int column) throws BadFileException {
        String cell = row.cell(column);
        if (cell.isEmpty() || (column == topicColumn && CellText.unguard(cell).isEmpty())) {
            throw new BadFileException(row.line(), "the column " + BadFileException.quote(name(column)) + " is empty.");
        }
        return CellText.unguard(cell);
    }

    /** A row with a cell too few or too many may have its values in the wrong columns. */
    void checkShape(Row row) throws BadFileException {
        int width = header.row().width();
        if (row.cells().size() < width || row.width() > width) {
            throw new BadFileException(
                    row.line(),
                    "the header has " + width + " columns, and this row "
                            + (row.width() > width ? row.width() : row.cells().size()) + ".");
        }
        for (int column : unnamed) {
            if (!row.cell(column).isEmpty()) {
                throw new BadFileException(row.line(), "column " + (column + 1) + " has a value, but no name.");
            }
        }
    }
}
