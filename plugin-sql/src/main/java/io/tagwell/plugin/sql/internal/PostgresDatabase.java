package io.tagwell.plugin.sql.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.value.Micros;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** PostgreSQL, which takes an array for each column. */
final class PostgresDatabase extends Database {
    private PostgresDatabase(Connection connection, Duration timeout) {
        super(Vendor.POSTGRESQL, connection, timeout);
    }

    static Database open(PostgresEndpoint endpoint, Duration timeout) throws SQLException, SetupException {
        Driver driver = driver();
        Properties properties = endpoint.properties();
        endpoint.rest().moveRest(properties, driver, endpoint.url());
        properties.putIfAbsent("ApplicationName", "Tagwell");
        properties.putIfAbsent("tcpKeepAlive", "true");
        properties.putIfAbsent("connectTimeout", Long.toString(CONNECT_TIMEOUT.toSeconds()));
        properties.putIfAbsent("socketTimeout", properties.getProperty("connectTimeout"));
        if (!driver.acceptsURL(endpoint.url())) {
            throw new SetupException("Write the URL as jdbc:postgresql://host:port/database");
        }
        PostgresDatabase database = new PostgresDatabase(driver.connect(endpoint.url(), properties), timeout);
        return database.begin(
                "SET TIME ZONE 'UTC'",
                "SET idle_in_transaction_session_timeout = '" + database.abandonedAfterSeconds() + "s'",
                "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'");
    }

    /** The driver registers itself as it is loaded, which would keep this bundle's classes for ever. */
    private static synchronized Driver driver() throws SQLException {
        if (org.postgresql.Driver.isRegistered()) {
            org.postgresql.Driver.deregister();
        }
        return new org.postgresql.Driver();
    }

    @Override
    String typeName(SqlType type) {
        return switch (type) {
            case BOOLEAN -> "bool";
            case INTEGER -> "int4";
            case BIGINT -> "int8";
            case WHOLE_DECIMAL -> "numeric(20)";
            case DECIMAL -> "numeric";
            case REAL -> "float4";
            case DOUBLE -> "float8";
            case TEXT -> "text";
            case TIME -> "timestamptz";
            case BYTES -> "bytea";
        };
    }

    /** The type in which a column travels: the driver sends these arrays without turning them into text. */
    private String elementType(SqlType type) {
        return switch (type) {
            case INTEGER, TIME -> "int8";
            case WHOLE_DECIMAL -> "numeric";
            default -> typeName(type);
        };
    }

    @Override
    String rows(Input input) {
        return "(SELECT " + input.describe((column, type) -> "unnest(?::" + elementType(type) + "[]) AS " + column)
                + ") AS u";
    }

    @Override
    String read(String column, SqlType type) {
        return switch (type) {
            case INTEGER -> column + "::int4";
            // An interval is multiplied as a double, which cannot hold a distant time's microseconds in one step.
            case TIME ->
                "timestamptz 'epoch' + %1$s / 1000000 * interval '1 second' + %1$s %% 1000000 * interval '1 microsecond'"
                        .formatted(column);
            default -> column;
        };
    }

    @Override
    List<Object> parameters(Input input, int copies) throws SQLException {
        List<Object> arrays = new ArrayList<>();
        for (Input.Vector vector : input.vectors()) {
            arrays.add(connection.createArrayOf(elementType(vector.type()), elements(vector)));
        }
        return arrays;
    }

    private static Object[] elements(Input.Vector vector) throws RefusedException {
        Object[] elements = switch (vector.type()) {
            case BOOLEAN -> new Boolean[vector.values().length];
            case INTEGER, BIGINT, TIME -> new Long[vector.values().length];
            case WHOLE_DECIMAL, DECIMAL -> new BigDecimal[vector.values().length];
            case REAL -> new Float[vector.values().length];
            case DOUBLE -> new Double[vector.values().length];
            case TEXT -> new String[vector.values().length];
            case BYTES -> new byte[vector.values().length][];
        };
        for (int at = 0; at < elements.length; at++) {
            Object value = vector.values()[at];
            if (value instanceof String text && text.indexOf('\0') >= 0) {
                throw new RefusedException(
                        "The text for " + vector.name() + " holds a NUL character, which PostgreSQL cannot store");
            }
            try {
                elements[at] = value instanceof Instant time ? (Object) Micros.of(time) : value;
            } catch (ArithmeticException e) {
                throw new RefusedException("The time " + value + " is out of range for " + vector.name());
            }
        }
        return elements;
    }

    /** ON CONFLICT would need a unique index, and a value for every column that cannot be null. */
    @Override
    List<String> statements(Upsert upsert) {
        String update = "UPDATE " + upsert.table() + " AS t SET " + upsert.assignments("") + " FROM " + upsert.source()
                + " AS s WHERE " + upsert.match();
        return upsert.changes().isEmpty() ? List.of(upsert.insertMissing()) : List.of(update, upsert.insertMissing());
    }

    @Override
    void checkConstraints() throws SQLException {
        execute("SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED");
    }
}
