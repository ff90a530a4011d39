package io.tagwell.plugin.sql.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.plugin.sql.fixture.DatabaseServer;
import io.tagwell.plugin.sql.fixture.MariaDb;
import io.tagwell.plugin.sql.fixture.Postgres;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TimeZone;
import java.util.UUID;
import org.junit.jupiter.api.Assumptions;

/** An empty database for one test. The servers are shared, and end with the test run. */
abstract class Target {
    private static Postgres postgres;
    private static MariaDb mariaDb;

    final Vendor vendor;
    final DestinationFactory factory;
    final String url;

    private Target(Vendor vendor, DestinationFactory factory, String url) {
        this.vendor = vendor;
        this.factory = factory;
        this.url = url;
    }

    abstract void beginOutage() throws Exception;

    abstract void endOutage() throws Exception;

    static synchronized Postgres postgres() throws IOException {
        postgres = postgres == null ? Postgres.start() : postgres;
        return postgres;
    }

    static synchronized MariaDb mariaDb() throws IOException {
        mariaDb = mariaDb == null ? MariaDb.start("--max-allowed-packet=4M") : mariaDb;
        return mariaDb;
    }

    static Target create(Vendor vendor, Path folder) throws Exception {
        return switch (vendor) {
            case POSTGRESQL -> onServer(vendor, new SqlDestinationFactory.ForPostgres(), postgres());
            case MYSQL -> onServer(vendor, new SqlDestinationFactory.ForMySql(), mariaDb());
            case SQL_SERVER -> onSqlServer();
            case H2 -> inFile(folder);
        };
    }

    private static Target onServer(Vendor vendor, DestinationFactory factory, DatabaseServer server)
            throws SQLException {
        return new Target(vendor, factory, server.url(server.newDatabase())) {
            @Override
            void beginOutage() throws IOException {
                server.stop();
            }

            @Override
            void endOutage() throws IOException {
                server.resume();
            }
        };
    }

    private static Target inFile(Path folder) {
        return new Target(Vendor.H2, new SqlDestinationFactory.ForH2(), "jdbc:h2:" + folder.resolve("plant")) {
            private FileChannel holder;

            /** Another program has the file. */
            @Override
            void beginOutage() throws Exception {
                execute("SHUTDOWN");
                holder = FileChannel.open(folder.resolve("plant.mv.db"), StandardOpenOption.WRITE);
                holder.lock();
            }

            @Override
            void endOutage() throws IOException {
                holder.close();
            }
        };
    }

    private static Target onSqlServer() throws SQLException {
        String server = System.getenv("TAGWELL_TEST_SQLSERVER");
        Assumptions.assumeTrue(server != null, "TAGWELL_TEST_SQLSERVER names no server");
        String name = "tagwell_test_" + UUID.randomUUID().toString().replace("-", "");
        run(server, "CREATE DATABASE " + name);
        return new Target(
                Vendor.SQL_SERVER, new SqlDestinationFactory.ForSqlServer(), server + ";databaseName=" + name) {
            @Override
            void beginOutage() throws SQLException {
                run(server, "ALTER DATABASE " + name + " SET OFFLINE WITH ROLLBACK IMMEDIATE");
            }

            @Override
            void endOutage() throws SQLException {
                run(server, "ALTER DATABASE " + name + " SET ONLINE");
            }

            @Override
            void discard() throws SQLException {
                run(
                        server,
                        "ALTER DATABASE " + name + " SET SINGLE_USER WITH ROLLBACK IMMEDIATE",
                        "DROP DATABASE " + name);
            }
        };
    }

    void discard() throws SQLException {}

    /** A column that numbers the rows as they come. */
    String serial() {
        return switch (vendor) {
            case POSTGRESQL, H2 -> "id bigint GENERATED ALWAYS AS IDENTITY";
            case MYSQL -> "id bigint AUTO_INCREMENT PRIMARY KEY";
            case SQL_SERVER -> "id bigint IDENTITY";
        };
    }

    /** The record's config, with one subscription. Keys and values take turns in both lists. */
    String config(List<Object> own, Object... subscription) {
        Map<Object, Object> config = pairs(own.toArray());
        config.putIfAbsent("ConnectionString", url);
        config.put("Subscriptions", Map.of("all", pairs(subscription)));
        return new ObjectMapper().valueToTree(config).toString();
    }

    static Map<Object, Object> pairs(Object... keysAndValues) {
        Map<Object, Object> pairs = new LinkedHashMap<>();
        for (int at = 0; at < keysAndValues.length; at += 2) {
            pairs.put(keysAndValues[at], keysAndValues[at + 1]);
        }
        return pairs;
    }

    void execute(String... statements) throws SQLException {
        run(url, statements);
    }

    private static void run(String url, String... statements) throws SQLException {
        try (Connection connection = DatabaseServer.connectTo(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** Each row's values, with bars between, written alike for every database. */
    List<String> rows(String query) throws SQLException {
        try (Connection connection = DatabaseServer.connectTo(url);
                Statement statement = connection.createStatement();
                ResultSet results = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (results.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    row.add(text(results, column));
                }
                rows.add(row.toString());
            }
            return rows;
        }
    }

    private static String text(ResultSet results, int column) throws SQLException {
        if (results.getObject(column) == null) {
            return "null";
        }
        return switch (SqlType.of(results.getMetaData(), column).orElseThrow()) {
            case TIME -> {
                Timestamp time = results.getTimestamp(column, Calendar.getInstance(TimeZone.getTimeZone("UTC")));
                yield time.toInstant().toString();
            }
            case BOOLEAN -> Boolean.toString(results.getBoolean(column));
            case BYTES -> HexFormat.of().formatHex(results.getBytes(column));
            case TEXT -> results.getString(column);
            default ->
                new BigDecimal(results.getString(column)).stripTrailingZeros().toPlainString();
        };
    }
}
