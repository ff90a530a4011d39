package io.tagwell.engine.access;

import io.tagwell.engine.catalog.Catalog;
import io.tagwell.engine.catalog.Schema;
import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.events.Events;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.OpenFiles;
import io.tagwell.store.disk.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Every client and workspace, and the {@link Roster}, in memory and in the catalog. Any thread reads without waiting.
 * A writer holds this object's lock, and a change shows only once it is on disk.
 */
final class AccessStore implements AutoCloseable {
    interface Statements {
        void run(Connection connection) throws SQLException;
    }

    private static final int MAX_IDS_NAMED = 20;

    private final Catalog catalog;
    private final ChangeLog changes;
    private final Map<String, Account> byId = new ConcurrentHashMap<>();
    private final Map<String, Account> byIdentity = new ConcurrentHashMap<>();
    private final Map<String, Workspace> workspaces = new ConcurrentSkipListMap<>();
    private final Roster roster = new Roster();
    private long revision;
    private boolean writeFailed;
    private boolean closed;
    private volatile @Nullable String loss;

    private AccessStore(Catalog catalog, ChangeLog changes) {
        this.catalog = catalog;
        this.changes = changes;
    }

    /** @throws IOException if there are clients and they cannot be read: without them their sessions would be ended */
    static AccessStore open(Path folder, Disk disk, Events events, Clock clock) throws IOException {
        AccessStore store = new AccessStore(
                new Catalog(folder, Schema.ACCESS, clock, damage -> events.error(Events.HUB, damage)),
                new ChangeLog(folder.resolve("access.changes"), disk));
        if (store.catalog.exists() || store.changes.exists()) {
            try {
                store.load();
            } catch (IOException e) {
                store.close();
                throw new IOException(
                        "The users and API clients cannot be read from " + folder + ": " + e.getMessage(), e);
            }
            store.loss().ifPresent(message -> events.error(Events.HUB, message));
        }
        return store;
    }

    @Nullable
    Account byId(String id) {
        return byId.get(id);
    }

    @Nullable
    Account byIdentity(String identity) {
        return byIdentity.get(identity);
    }

    Collection<Account> accounts() {
        return byId.values();
    }

    Map<String, Workspace> workspaces() {
        return Collections.unmodifiableMap(workspaces);
    }

    Roster roster() {
        return roster;
    }

    /** What this start found missing. */
    Optional<String> loss() {
        return Optional.ofNullable(loss);
    }

    void put(Account account) throws IOException {
        commit(account.client().id(), connection -> AccessTables.put(connection, account));
        remember(account);
    }

    void delete(Account account) throws IOException {
        String id = account.client().id();
        commit(id, connection -> AccessTables.deleteClient(connection, id));
        byId.remove(id);
        byIdentity.remove(account.principal().identity());
    }

    void put(Workspace workspace) throws IOException {
        commit("", connection -> AccessTables.put(connection, workspace));
        workspaces.put(workspace.id(), workspace);
    }

    void delete(Workspace workspace) throws IOException {
        commit("", connection -> AccessTables.deleteWorkspace(connection, workspace.id()));
        workspaces.remove(workspace.id());
    }

    Snapshot snapshot() throws IOException {
        OpenFiles files = new OpenFiles();
        // The witness first: one that is ahead of the database would tell of a loss.
        changes.copyInto(files);
        catalog.copyInto(files);
        return files;
    }

    @Override
    public synchronized void close() {
        closed = true;
        catalog.close();
    }

    private void load() throws IOException {
        revision = catalog.read(connection -> {
            List<Account> accounts = AccessTables.accounts(connection);
            List<Workspace> stored = AccessTables.workspaces(connection);
            long number = AccessTables.revision(connection);
            roster.load(connection);
            accounts.forEach(this::remember);
            stored.forEach(workspace -> workspaces.put(workspace.id(), workspace));
            return number;
        });
        NavigableMap<Long, String> lost = changes.after(revision);
        if (lost.isEmpty()) {
            return;
        }
        // A lost change may have been a deletion, a rotation or a withdrawn right, so its client is not let in.
        List<String> ids =
                lost.values().stream().filter(id -> !id.isEmpty()).distinct().toList();
        for (String id : ids) {
            Account account = byId.get(id);
            if (account != null) {
                remember(account.with(new ClientDraft(null, null, null, null, false).applyTo(account.client())));
            }
        }
        lost.values().stream().distinct().forEach(roster::distrust);
        // The tables are now behind, so the commit rewrites them.
        revision = lost.lastKey();
        commit("", connection -> {});
        loss = "The catalog has lost its last " + lost.size() + " changes to access, so everyone is signed out. The "
                + ids.size()
                + " clients, users and tokens concerned are disabled or missing; check each before enabling it: "
                + ids.stream()
                        .limit(MAX_IDS_NAMED)
                        .map(id -> id.replace('\t', ' '))
                        .toList();
    }

    /** @param subject what {@link ChangeLog} is to name, should the catalog lose this change */
    void commit(String subject, Statements change) throws IOException {
        long next = revision + 1;
        write(change, next);
        // Second, so that a crash in between does not look like a loss.
        changes.add(next, subject);
        revision = next;
    }

    /** Saves what is in force already, and grants nothing if it is lost. */
    void note(Statements change) throws IOException {
        write(change, revision);
    }

    private void write(Statements change, long number) throws IOException {
        if (closed) {
            throw new ConfigException.Conflict("The hub is stopping");
        }
        boolean behind = writeFailed;
        writeFailed = true;
        catalog.write(connection -> {
            // After a failed write, or damage, the tables differ from what is in force.
            if (behind || AccessTables.revision(connection) != revision) {
                AccessTables.replaceAll(connection, byId.values(), workspaces.values());
                roster.replaceAll(connection);
            }
            change.run(connection);
            AccessTables.setRevision(connection, number);
            return number;
        });
        writeFailed = false;
    }

    private void remember(Account account) {
        byIdentity.put(account.principal().identity(), account);
        byId.put(account.client().id(), account);
    }
}
