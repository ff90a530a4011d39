package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.events.Actor;
import io.tagwell.engine.events.Events;
import java.io.IOException;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Administers API clients and workspaces. A change is on disk, audited and in force when it returns; a refused one
 * throws {@link ConfigException}. Thread-safe.
 */
public final class Clients {
    /** A client and its secret, which cannot be had again. */
    public record Issued(ApiClient client, String secret) {
        @Override
        public String toString() {
            return client.toString();
        }
    }

    private static final int SECRET_BYTES = 16;

    private final AccessStore store;
    private final Events events;
    private final Clock clock;
    private final Consumer<String> onChange;

    /** @param onChange told the identity of a client whose rights or credentials have changed */
    Clients(AccessStore store, Events events, Clock clock, Consumer<String> onChange) {
        this.store = store;
        this.events = events;
        this.clock = clock;
        this.onChange = onChange;
    }

    public List<ApiClient> list() {
        return store.accounts().stream()
                .map(Account::client)
                .sorted(Comparator.comparing(ApiClient::id))
                .toList();
    }

    public ApiClient get(String id) {
        return account(id).client();
    }

    /** Makes a client, and its workspace if that is new. The hub makes an id or a secret that is null. */
    public Issued create(@Nullable String chosenId, @Nullable String chosenSecret, ClientDraft draft)
            throws IOException {
        String id = chosenId != null ? chosenId : "cli_" + Secrets.randomHex(6);
        Labels.checkId(id);
        ApiClient client = draft.applyTo(
                new ApiClient(id, id, null, List.of(), List.of(), true, Instant.ofEpochMilli(clock.millis())));
        String secret = secret(chosenSecret);
        Credential credential = chosenSecret != null ? Credential.chosen(secret) : Credential.made(secret);
        synchronized (store) {
            if (store.byId(id) != null) {
                throw new ConfigException.Conflict("There is a client " + id + " already");
            }
            save(Account.of(client, UUID.randomUUID(), credential, Secrets.RANDOM.nextLong()));
            audit(id, "The API client was made: " + describe(client));
        }
        return new Issued(client, secret);
    }

    public ApiClient change(String id, ClientDraft draft) throws IOException {
        synchronized (store) {
            Account before = account(id);
            ApiClient after = draft.applyTo(before.client());
            if (!after.equals(before.client())) {
                save(before.with(after));
                audit(id, "The API client was changed: " + describe(after));
                onChange.accept(before.principal().identity());
            }
            return after;
        }
    }

    /** Replaces the secret, with one that the hub makes if it is null. The old one's tokens and connections end. */
    public Issued rotate(String id, @Nullable String chosenSecret) throws IOException {
        String secret = secret(chosenSecret);
        Credential credential = chosenSecret != null ? Credential.chosen(secret) : Credential.made(secret);
        synchronized (store) {
            Account before = account(id);
            save(before.with(credential));
            audit(id, "The API client's secret was rotated");
            onChange.accept(before.principal().identity());
            return new Issued(before.client(), secret);
        }
    }

    public void delete(String id) throws IOException {
        synchronized (store) {
            Account account = account(id);
            store.delete(account);
            audit(id, "The API client was deleted");
            onChange.accept(account.principal().identity());
        }
    }

    public List<Workspace> workspaces() {
        return List.copyOf(store.workspaces().values());
    }

    public Workspace workspace(String id) {
        Workspace workspace = store.workspaces().get(id);
        if (workspace == null) {
            throw new ConfigException.NotFound("There is no workspace " + id);
        }
        return workspace;
    }

    public Workspace createWorkspace(String id, String name) throws IOException {
        synchronized (store) {
            Labels.checkWorkspace("id", id);
            for (String other : store.workspaces().keySet()) {
                if (other.equalsIgnoreCase(id)) {
                    throw new ConfigException.Conflict("There is a workspace " + other + " already");
                }
            }
            return saveWorkspace(id, name, "The workspace was made");
        }
    }

    public Workspace renameWorkspace(String id, String name) throws IOException {
        synchronized (store) {
            return saveWorkspace(workspace(id).id(), name, "The workspace was renamed");
        }
    }

    /** Its topics and their history stay. */
    public void deleteWorkspace(String id) throws IOException {
        synchronized (store) {
            Workspace workspace = workspace(id);
            if (store.accounts().stream()
                    .anyMatch(account -> id.equals(account.client().workspace()))) {
                throw new ConfigException.Conflict("The workspace " + id + " has clients. Delete or move them first");
            }
            if (store.roster().confinesTo(id)) {
                throw new ConfigException.Conflict(
                        "The workspace " + id + " has users or tokens. Delete or move them first");
            }
            store.delete(workspace);
            audit(id, "The workspace was deleted");
        }
    }

    /** Says so if this start found that the catalog had lost changes. */
    public Optional<String> warning() {
        return store.loss();
    }

    /** Makes it if it is new. */
    void ensureWorkspace(@Nullable String id) throws IOException {
        if (id != null && !store.workspaces().containsKey(id)) {
            createWorkspace(id, id);
        }
    }

    private Account account(String id) {
        Account account = store.byId(id);
        if (account == null) {
            throw new ConfigException.NotFound("There is no client " + id);
        }
        return account;
    }

    private void save(Account account) throws IOException {
        ensureWorkspace(account.client().workspace());
        store.put(account);
    }

    private Workspace saveWorkspace(String id, String name, String what) throws IOException {
        Workspace workspace = new Workspace(id, name.strip());
        Labels.checkText("name", workspace.name());
        store.put(workspace);
        audit(id, what);
        return workspace;
    }

    private void audit(String subject, String message) {
        Actor.audit(events, subject, message);
    }

    private static String secret(@Nullable String chosen) {
        if (chosen == null) {
            return Secrets.randomHex(SECRET_BYTES);
        }
        Labels.checkText("secret", chosen);
        return chosen;
    }

    private static String describe(ApiClient client) {
        return (client.enabled() ? "enabled" : "disabled")
                + (client.workspace() == null ? "" : ", workspace " + client.workspace()) + ", publish "
                + client.publish() + ", subscribe " + client.subscribe();
    }
}
