package io.tagwell.engine.access;

import static io.tagwell.engine.catalog.Sql.list;
import static io.tagwell.engine.catalog.Sql.run;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The users, API tokens and sessions in force, with their SQL. Any thread reads; {@link AccessStore} orders writes. */
final class Roster {
    /** How {@link ChangeLog} names them. No client's id has a tab. */
    static final String USER = "user\t";

    static final String TOKEN = "token\t";

    /** By {@link UserAccount#key}. */
    final Map<String, UserAccount> users = new ConcurrentHashMap<>();

    /** By the hash of the secret, as are the sessions. */
    final Map<String, ApiToken> tokens = new ConcurrentHashMap<>();

    final Map<String, StoredSession> sessions = new ConcurrentHashMap<>();

    void load(Connection connection) throws SQLException {
        users.clear();
        tokens.clear();
        sessions.clear();
        list(connection, Roster::userIn, "SELECT * FROM users").forEach(account -> users.put(account.key(), account));
        list(connection, row -> Map.entry(row.getString("secret_hash"), tokenIn(row)), "SELECT * FROM tokens")
                .forEach(token -> tokens.put(token.getKey(), token.getValue()));
        list(connection, Roster::sessionIn, "SELECT * FROM sessions")
                .forEach(session -> sessions.put(session.secretHash(), session));
    }

    /** A lost change may have withdrawn what the tables still grant, and any of them may have been a sign-out. */
    void distrust(String lostChange) {
        sessions.clear();
        users.replaceAll((key, account) ->
                lostChange.equals(USER + key) ? account.with(account.user().enabled(false)) : account);
        tokens.values().removeIf(token -> lostChange.equals(TOKEN + token.id()));
    }

    boolean confinesTo(String workspace) {
        return users.values().stream()
                        .anyMatch(account -> workspace.equals(account.user().workspace()))
                || tokens.values().stream().anyMatch(token -> workspace.equals(token.workspace()));
    }

    void replaceAll(Connection connection) throws SQLException {
        run(connection, "DELETE FROM users");
        run(connection, "DELETE FROM tokens");
        run(connection, "DELETE FROM sessions");
        for (UserAccount account : users.values()) {
            put(connection, account);
        }
        for (Map.Entry<String, ApiToken> token : tokens.entrySet()) {
            put(connection, token.getKey(), token.getValue());
        }
        for (StoredSession session : sessions.values()) {
            put(connection, session);
        }
    }

    static void put(Connection connection, UserAccount account) throws SQLException {
        User user = account.user();
        run(
                connection,
                "MERGE INTO users KEY (name) VALUES (?, ?, ?, ?, ?, ?, ?)",
                user.name(),
                user.role().name(),
                user.workspace(),
                user.enabled(),
                account.passwordHash(),
                account.generation(),
                user.lastSignIn() == null ? null : user.lastSignIn().toEpochMilli());
    }

    static void put(Connection connection, String secretHash, ApiToken token) throws SQLException {
        run(
                connection,
                "MERGE INTO tokens KEY (id) VALUES (?, ?, ?, ?, ?, ?)",
                token.id(),
                token.name(),
                token.role().name(),
                token.workspace(),
                secretHash,
                token.created().toEpochMilli());
    }

    static void put(Connection connection, StoredSession session) throws SQLException {
        run(
                connection,
                "MERGE INTO sessions KEY (secret_hash) VALUES (?, ?, ?, ?, ?, ?)",
                session.secretHash(),
                session.userKey(),
                session.generation(),
                session.csrfToken(),
                session.begun().toEpochMilli(),
                session.used().toEpochMilli());
    }

    static void delete(Connection connection, User user) throws SQLException {
        run(connection, "DELETE FROM users WHERE name = ?", user.name());
    }

    static void delete(Connection connection, ApiToken token) throws SQLException {
        run(connection, "DELETE FROM tokens WHERE id = ?", token.id());
    }

    static void deleteSession(Connection connection, String secretHash) throws SQLException {
        run(connection, "DELETE FROM sessions WHERE secret_hash = ?", secretHash);
    }

    private static UserAccount userIn(ResultSet row) throws SQLException {
        Long signedIn = row.getObject("signed_in_millis", Long.class);
        User user = new User(
                row.getString("name"),
                Role.valueOf(row.getString("role")),
                row.getString("workspace"),
                row.getBoolean("enabled"),
                signedIn == null ? null : Instant.ofEpochMilli(signedIn));
        return new UserAccount(user, row.getString("password_hash"), row.getLong("generation"));
    }

    private static ApiToken tokenIn(ResultSet row) throws SQLException {
        return new ApiToken(
                row.getString("id"),
                row.getString("name"),
                Role.valueOf(row.getString("role")),
                row.getString("workspace"),
                Instant.ofEpochMilli(row.getLong("created_millis")));
    }

    private static StoredSession sessionIn(ResultSet row) throws SQLException {
        return new StoredSession(
                row.getString("secret_hash"),
                row.getString("user_key"),
                row.getLong("generation"),
                row.getString("csrf_token"),
                Instant.ofEpochMilli(row.getLong("begun_millis")),
                Instant.ofEpochMilli(row.getLong("used_millis")));
    }
}
