package io.tagwell.plugin.sql.internal;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.plugin.sql.internal.Layout.Heading;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the operator's {@code Sql}. */
final class StatementWriter implements LineWriter {
    private final Database database;
    private final OperatorSql sql;
    private final List<OperatorSql> parts;
    private final boolean needsTurns;
    private final Map<String, List<String>> spellings = new HashMap<>();

    /** For a column that no model describes, when a statement has no value for it: a null must have a type too. */
    private final Map<String, SqlType> likelyTypes = new HashMap<>();

    private @Nullable Map<String, Database.TableColumn> target;
    private boolean defined;

    StatementWriter(Database database, OperatorSql sql) {
        this.database = database;
        this.sql = sql;
        parts = sql.parts();
        needsTurns = sql.needsTurns();
    }

    @Override
    public boolean names(String column) {
        return sql.names(column);
    }

    @Override
    public Late late(List<Heading> headings) {
        return sql.updates()
                        && Stream.of(PropertyLayout.ANCHOR, "Watermark", "IsHistorical")
                                .noneMatch(sql::names)
                ? Late.REFUSE
                : Late.SEND;
    }

    @Override
    public void prepare(List<Heading> headings, List<Line> lines) throws SQLException, SetupException {
        if (!defined) {
            for (String definition : sql.definitions()) {
                database.execute(definition);
            }
            for (OperatorSql part : parts) {
                if (part.target().isPresent()) {
                    database.demandTransactions(part.target().get());
                }
            }
            database.commit();
            defined = true;
        }
        if (target == null && headings.stream().anyMatch(heading -> heading.type() == null)) {
            target = targetColumns();
        }
    }

    private Map<String, Database.TableColumn> targetColumns() throws SQLException {
        try {
            return sql.target().isPresent() ? database.columnsOf(sql.target().get()) : Map.of();
        } catch (SQLException e) {
            if (database.classify(e) != Fault.SETUP) {
                throw e;
            }
            // The right to write a table does not include the right to read it.
            database.connection.rollback();
            return Map.of();
        }
    }

    @Override
    public void write(List<Heading> headings, List<Line> lines) throws SQLException {
        for (List<Line> run : LineWriter.turns(lines, line -> needsTurns ? line.subject() : null)) {
            run(headings, run);
        }
    }

    private void run(List<Heading> headings, List<Line> lines) throws SQLException {
        Input input = new Input(lines);
        List<Database.Alias> aliases = new ArrayList<>();
        Map<String, SqlType> guessed = new HashMap<>();
        for (int at = 0; at < headings.size(); at++) {
            int column = at;
            String name = headings.get(at).name();
            SqlType type = headings.get(at).type();
            if (type == null) {
                type = typeOf(name, Line.values(lines, column));
                guessed.put(name, type);
            }
            input.add(name, type, line -> line.value(column));
            spellings
                    .computeIfAbsent(name, sql::spellings)
                    .forEach(spelling -> aliases.add(new Database.Alias(column, spelling)));
        }
        try {
            String source = database.source(input, aliases);
            for (OperatorSql part : parts) {
                database.execute(part.with(source), input, part.sources());
            }
        } catch (SQLException e) {
            if (!guessed.isEmpty() && database.classify(e) == Fault.TYPE_MISMATCH) {
                throw new RefusedException(String.valueOf(e.getMessage()));
            }
            throw e;
        }
        likelyTypes.putAll(guessed);
    }

    private SqlType typeOf(String column, List<Object> values) throws RefusedException {
        if (values.isEmpty()) {
            Database.TableColumn namesake = requireNonNull(target).get(column);
            return namesake != null && namesake.type() != null
                    ? namesake.type()
                    : likelyTypes.getOrDefault(column, SqlType.DOUBLE);
        }
        SqlType first = SqlType.ofValue(values.get(0));
        if (values.stream().allMatch(value -> SqlType.ofValue(value) == first)) {
            return first;
        } else if (values.stream().allMatch(Number.class::isInstance)) {
            return SqlType.ofNumbers(values);
        }
        // Each part is then tried on its own, and no single row has this fault.
        throw new RefusedException("The values of " + column + " are of several types");
    }
}
