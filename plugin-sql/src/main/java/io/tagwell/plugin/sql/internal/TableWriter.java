package io.tagwell.plugin.sql.internal;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.value.Micros;
import io.tagwell.plugin.sql.internal.Database.TableColumn;
import io.tagwell.plugin.sql.internal.Layout.Heading;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Appends to a {@code Table}, or upserts it by {@code KeyColumns}. It makes the table and the columns that are missing. */
final class TableWriter implements LineWriter {
    private final Database database;
    private final TableName table;
    private final List<String> key;
    private Map<String, TableColumn> columns = Map.of();

    TableWriter(Database database, TableName table, List<String> key) {
        this.database = database;
        this.table = table;
        this.key = key;
    }

    @Override
    public boolean names(String column) {
        return key.stream().anyMatch(column::equalsIgnoreCase);
    }

    @Override
    public Late late(List<Heading> headings) {
        boolean keyedByTime = headings.stream().anyMatch(heading -> names(heading.name()) && isTime(heading));
        return key.isEmpty() || keyedByTime ? Late.SEND : Late.SKIP;
    }

    private boolean isTime(Heading heading) {
        TableColumn column = columns.get(heading.name());
        return heading.type() == SqlType.TIME || (column != null && column.type() == SqlType.TIME);
    }

    @Override
    public void prepare(List<Heading> headings, List<Line> lines) throws SQLException, SetupException {
        for (String name : key) {
            if (Layout.indexOf(headings, name) < 0) {
                throw new SetupException("KeyColumns names " + name + ", which is none of "
                        + headings.stream().map(Heading::name).toList());
            }
        }
        if (columns.isEmpty()) {
            database.demandTransactions(table);
        } else if (missing(headings, lines).isEmpty()) {
            return;
        }
        columns = database.columnsOf(table);
        Map<String, SqlType> missing = missing(headings, lines);
        if (!columns.isEmpty()) {
            for (Map.Entry<String, SqlType> column : missing.entrySet()) {
                database.execute("ALTER TABLE " + table.quoted() + " ADD "
                        + definition(column.getKey(), database.typeName(column.getValue())) + " NULL");
            }
        } else if (missing.keySet().stream().filter(this::names).count() == key.size()) {
            create(missing);
        }
        database.commit();
        columns = database.columnsOf(table);
    }

    /** A column that no model describes waits for its first value. A number may have a fraction next time. */
    private Map<String, SqlType> missing(List<Heading> headings, List<Line> lines) {
        Map<String, SqlType> missing = new LinkedHashMap<>();
        for (int at = 0; at < headings.size(); at++) {
            Heading heading = headings.get(at);
            if (columns.containsKey(heading.name())) {
                continue;
            }
            List<Object> values = heading.type() == null ? Line.values(lines, at) : List.of();
            List<Object> numbers =
                    values.stream().filter(Number.class::isInstance).toList();
            if (heading.type() != null) {
                missing.put(heading.name(), heading.type());
            } else if (!values.isEmpty()) {
                missing.put(
                        heading.name(),
                        values.get(0) instanceof Number ? SqlType.ofNumbers(numbers) : SqlType.ofValue(values.get(0)));
            }
        }
        return missing;
    }

    private void create(Map<String, SqlType> wanted) throws SQLException {
        int keyTexts = (int) wanted.entrySet().stream()
                .filter(each -> names(each.getKey()) && each.getValue() == SqlType.TEXT)
                .count();
        List<String> definitions = new ArrayList<>();
        Map<String, String> spelled = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        wanted.forEach((name, type) -> {
            String typeName =
                    names(name) && type == SqlType.TEXT ? database.keyTextType(keyTexts) : database.typeName(type);
            definitions.add(definition(name, typeName) + (names(name) ? " NOT NULL" : " NULL"));
            spelled.put(name, database.vendor.quote(database.vendor.spell(name)));
        });
        database.execute(database.createTable(
                table, definitions, key.stream().map(spelled::get).toList()));
    }

    private String definition(String name, String typeName) {
        return database.vendor.quote(database.vendor.spell(name)) + " " + typeName;
    }

    @Override
    public void write(List<Heading> headings, List<Line> lines) throws SQLException {
        int[] keyColumns =
                key.stream().mapToInt(name -> Layout.indexOf(headings, name)).toArray();
        IdentityHashMap<Line, Object> keys = new IdentityHashMap<>();
        for (Line line : key.isEmpty() ? List.<Line>of() : lines) {
            List<Object> values = new ArrayList<>();
            for (int column : keyColumns) {
                Heading heading = headings.get(column);
                Object value = keyValue(heading, line, column);
                if (value == null || !columns.containsKey(heading.name())) {
                    throw new RefusedException(
                            "The row lacks a value for one of its KeyColumns, " + String.join(", ", key));
                }
                // As text, so that equal bytes are equal; converted, so that 6 and 6.0 are.
                values.add(SqlType.TEXT.convert(typeOf(heading).convert(value, heading.name()), heading.name()));
            }
            keys.put(line, values);
        }
        for (List<Line> run : LineWriter.turns(lines, keys::get)) {
            run(headings, run);
        }
    }

    /** An instance that has had no sample yet has no anchor, but its static values are worth a row. */
    private static @Nullable Object keyValue(Heading heading, Line line, int column) {
        Object value = line.value(column);
        return value == null && heading.name().equals(PropertyLayout.ANCHOR)
                ? Micros.toInstant(line.row().timeMicros())
                : value;
    }

    /** Values are converted here and not by the database, which would round them in silence. */
    private SqlType typeOf(Heading heading) {
        SqlType inTable = requireNonNull(columns.get(heading.name())).type();
        return inTable != null ? inTable : Objects.requireNonNullElse(heading.type(), SqlType.TEXT);
    }

    private void run(List<Heading> headings, List<Line> lines) throws SQLException {
        Input input = new Input(lines);
        List<Integer> written = IntStream.range(0, headings.size())
                .filter(at -> columns.containsKey(headings.get(at).name())
                        && lines.stream().anyMatch(line -> line.has(at)))
                .boxed()
                .toList();
        String presence = "s." + Input.column(written.size());
        StringJoiner names = new StringJoiner(", ");
        StringJoiner values = new StringJoiner(", ");
        StringJoiner match = new StringJoiner(" AND ");
        Map<String, String> changes = new LinkedHashMap<>();
        for (int column : written) {
            Heading heading = headings.get(column);
            boolean isKey = names(heading.name());
            SqlType type = typeOf(heading);
            int number = input.add(
                    heading.name(), type, line -> isKey ? keyValue(heading, line, column) : line.value(column));
            String name = database.vendor.quote(
                    requireNonNull(columns.get(heading.name())).name());
            String value = "s." + Input.column(number);
            names.add(name);
            values.add(value);
            if (isKey) {
                match.add("t." + name + " = " + value + (type == SqlType.TEXT ? database.exactly() : ""));
            } else if (key.isEmpty() || lines.stream().allMatch(line -> line.has(column))) {
                changes.put(name, value);
            } else {
                changes.put(
                        name,
                        "CASE WHEN SUBSTRING(%s, %d, 1) = 'y' THEN %s ELSE t.%s END"
                                .formatted(
                                        presence,
                                        number + 1,
                                        value + (type == SqlType.TEXT ? database.exactly() : ""),
                                        name));
            }
        }
        if (key.isEmpty()) {
            database.execute(
                    "INSERT INTO " + table.quoted() + " (" + names + ") SELECT " + values + " FROM " + source(input)
                            + " AS s",
                    input,
                    1);
            return;
        }
        input.add(
                "presence",
                SqlType.TEXT,
                line -> written.stream()
                        .map(column -> line.has(column) ? "y" : "n")
                        .collect(Collectors.joining()));
        Database.Upsert upsert = new Database.Upsert(
                table.quoted(), source(input), match.toString(), changes, names.toString(), values.toString());
        for (String statement : database.statements(upsert)) {
            database.execute(statement, input, 1);
        }
    }

    private String source(Input input) {
        return database.source(
                input,
                IntStream.range(0, input.vectors().size())
                        .mapToObj(at -> new Database.Alias(at, database.vendor.fold(Input.column(at))))
                        .toList());
    }
}
