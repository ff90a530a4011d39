package io.tagwell.engine.access;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The SQL of clients and workspaces. */
final class AccessTables {
    private AccessTables() {}

    /** How many changes the tables have had. */
    static long revision(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT COALESCE(MAX(number), 0) FROM revision")) {
            row.next();
            return row.getLong(1);
        }
    }

    static void setRevision(Connection connection, long revision) throws SQLException {
        run(connection, "DELETE FROM revision");
        run(connection, "INSERT INTO revision VALUES (?)", revision);
    }

    static List<Account> accounts(Connection connection) throws SQLException {
        List<Account> accounts = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT * FROM clients")) {
            while (row.next()) {
                ApiClient client = new ApiClient(
                        row.getString("id"),
                        row.getString("name"),
                        row.getString("workspace"),
                        List.of(row.getObject("publish", String[].class)),
                        List.of(row.getObject("subscribe", String[].class)),
                        row.getBoolean("enabled"),
                        Instant.ofEpochMilli(row.getLong("created_millis")));
                accounts.add(Account.of(
                        client,
                        row.getObject("identity", UUID.class),
                        new Credential(row.getString("secret_hash")),
                        row.getLong("generation")));
            }
        }
        return accounts;
    }

    static List<Workspace> workspaces(Connection connection) throws SQLException {
        List<Workspace> workspaces = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT id, name FROM workspaces")) {
            while (row.next()) {
                workspaces.add(new Workspace(row.getString("id"), row.getString("name")));
            }
        }
        return workspaces;
    }

    static void put(Connection connection, Account account) throws SQLException {
        ApiClient client = account.client();
        run(
                connection,
                "MERGE INTO clients KEY (id) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                client.id(),
                account.identity(),
                client.name(),
                client.workspace(),
                client.publish().toArray(String[]::new),
                client.subscribe().toArray(String[]::new),
                client.enabled(),
                account.credential().hash(),
                account.generation(),
                client.created().toEpochMilli());
    }

    static void put(Connection connection, Workspace workspace) throws SQLException {
        run(connection, "MERGE INTO workspaces KEY (id) VALUES (?, ?)", workspace.id(), workspace.name());
    }

    static void deleteClient(Connection connection, String id) throws SQLException {
        run(connection, "DELETE FROM clients WHERE id = ?", id);
    }

    static void deleteWorkspace(Connection connection, String id) throws SQLException {
        run(connection, "DELETE FROM workspaces WHERE id = ?", id);
    }

    static void replaceAll(Connection connection, Collection<Account> accounts, Collection<Workspace> workspaces)
            throws SQLException {
        run(connection, "DELETE FROM clients");
        run(connection, "DELETE FROM workspaces");
        for (Account account : accounts) {
            put(connection, account);
        }
        for (Workspace workspace : workspaces) {
            put(connection, workspace);
        }
    }

    static void run(Connection connection, String sql, @Nullable Object... values) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.length; i++) {
                statement.setObject(i + 1, values[i]);
            }
            statement.execute();
        }
    }
}
