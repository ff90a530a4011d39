package io.tagwell.engine.access;

import static io.tagwell.engine.catalog.Sql.list;
import static io.tagwell.engine.catalog.Sql.number;
import static io.tagwell.engine.catalog.Sql.run;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/** The SQL of clients and workspaces. */
final class AccessTables {
    private AccessTables() {}

    /** How many changes the tables have had. */
    static long revision(Connection connection) throws SQLException {
        return number(connection, "SELECT MAX(number) FROM revision");
    }

    static void setRevision(Connection connection, long revision) throws SQLException {
        run(connection, "DELETE FROM revision");
        run(connection, "INSERT INTO revision VALUES (?)", revision);
    }

    static List<Account> accounts(Connection connection) throws SQLException {
        return list(connection, AccessTables::accountIn, "SELECT * FROM clients");
    }

    private static Account accountIn(ResultSet row) throws SQLException {
        ApiClient client = new ApiClient(
                row.getString("id"),
                row.getString("name"),
                row.getString("workspace"),
                List.of(row.getObject("publish", String[].class)),
                List.of(row.getObject("subscribe", String[].class)),
                row.getBoolean("enabled"),
                Instant.ofEpochMilli(row.getLong("created_millis")));
        return Account.of(
                client,
                row.getObject("identity", UUID.class),
                new Credential(row.getString("secret_hash")),
                row.getLong("generation"));
    }

    static List<Workspace> workspaces(Connection connection) throws SQLException {
        return list(
                connection,
                row -> new Workspace(row.getString("id"), row.getString("name")),
                "SELECT id, name FROM workspaces");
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
}
