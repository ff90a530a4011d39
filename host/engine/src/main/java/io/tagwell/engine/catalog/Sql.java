package io.tagwell.engine.catalog;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one statement, with a value for each question mark. */
public final class Sql {
    /** Reads the row that a result stands at. */
    public interface Mapper<T> {
        T map(ResultSet row) throws SQLException;
    }

    private Sql() {}

    public static void run(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            statement.execute();
        }
    }

    public static <T> List<T> list(Connection connection, Mapper<T> mapper, String sql, @Nullable Object... values)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            bind(statement, values);
            try (ResultSet row = statement.executeQuery()) {
                List<T> all = new ArrayList<>();
                while (row.next()) {
                    all.add(mapper.map(row));
                }
                return all;
            }
        }
    }

    /** The first column of the first row, or 0 if there is none or it is null. */
    public static long number(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        List<Long> found = list(connection, row -> row.getLong(1), sql, values);
        return found.isEmpty() ? 0 : found.get(0);
    }

    private static void bind(PreparedStatement statement, @Nullable Object... values) throws SQLException {
        for (int i = 0; i < values.length; i++) {
            statement.setObject(i + 1, values[i]);
        }
    }
}
