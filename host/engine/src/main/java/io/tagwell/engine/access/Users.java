package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.events.Actor;
import io.tagwell.engine.events.Events;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Administers users. A change is on disk, audited and in force when it returns; a refused one throws
 * {@link ConfigException}. Thread-safe.
 */
public final class Users {
    static final String SUBJECT = "users";

    private final AccessStore store;
    private final Roster roster;
    private final Clients clients;
    private final Passwords passwords;
    private final Events events;

    Users(AccessStore store, Clients clients, Passwords passwords, Events events) {
        this.store = store;
        this.roster = store.roster();
        this.clients = clients;
        this.passwords = passwords;
        this.events = events;
    }

    public List<User> list() {
        return roster.users.values().stream()
                .sorted(Comparator.comparing(UserAccount::key))
                .map(UserAccount::user)
                .toList();
    }

    public boolean isEmpty() {
        return roster.users.isEmpty();
    }

    public Optional<User> find(String name) {
        return Optional.ofNullable(roster.users.get(UserAccount.keyOf(name))).map(UserAccount::user);
    }

    public User get(String name) {
        return account(name).user();
    }

    /**
     * Makes a user, and their workspace if that is new.
     *
     * @param password null for one who signs in by {@link Sessions#link} until they choose one
     */
    public User create(String name, @Nullable String password, Role role, @Nullable String workspace)
            throws IOException {
        return create(name, new UserChange(role, workspace, true, password));
    }

    /** As the other, where what is not given is as for an enabled viewer. */
    public User create(String name, UserChange given) throws IOException {
        return add(draft(name, given));
    }

    /** A new password ends the user's sessions and link, and so does disabling them. */
    public User change(String name, UserChange change) throws IOException {
        String hash = change.password() == null ? null : passwords.hash(name, change.password());
        synchronized (store) {
            UserAccount before = account(name);
            User user = change.applyTo(before.user());
            if (!user.administers()) {
                keepAnAdministratorBesides(before.user());
            }
            save(hash == null ? before.with(user) : before.with(user).withPassword(hash));
            audit(user, "was changed: " + describe(user) + (hash == null ? "" : ", with a new password"));
            return user;
        }
    }

    public void delete(String name) throws IOException {
        synchronized (store) {
            UserAccount account = account(name);
            keepAnAdministratorBesides(account.user());
            store.commit(Roster.USER + account.key(), connection -> Roster.delete(connection, account.user()));
            roster.users.remove(account.key());
            audit(account.user(), "was deleted");
        }
    }

    /** Slow, so it is done before the lock is taken. */
    UserAccount draft(String name, UserChange given) {
        User user = given.applyTo(new User(Labels.userName(name), Role.VIEWER, null, true, null));
        String hash = given.password() == null ? null : passwords.hash(name, given.password());
        return new UserAccount(user, hash, Secrets.RANDOM.nextLong());
    }

    User add(UserAccount account) throws IOException {
        synchronized (store) {
            find(account.user().name()).ifPresent(taken -> {
                throw new ConfigException.Conflict("There is a user " + taken.name() + " already");
            });
            save(account);
            audit(account.user(), "was made: " + describe(account.user()));
            return account.user();
        }
    }

    UserAccount account(String name) {
        UserAccount account = roster.users.get(UserAccount.keyOf(name));
        if (account == null) {
            throw new ConfigException.NotFound("There is no user " + name);
        }
        return account;
    }

    /** Under the store's lock. */
    void save(UserAccount account) throws IOException {
        clients.ensureWorkspace(account.user().workspace());
        store.commit(Roster.USER + account.key(), connection -> Roster.put(connection, account));
        roster.users.put(account.key(), account);
    }

    private void keepAnAdministratorBesides(User user) {
        if (user.administers() && list().stream().filter(User::administers).count() == 1) {
            throw new ConfigException.Conflict(user.name() + " is the last administrator. Make another first");
        }
    }

    private void audit(User user, String what) {
        Actor.audit(events, SUBJECT, "The user " + user.name() + " " + what);
    }

    private static String describe(User user) {
        return user.role().label()
                + (user.workspace() == null ? "" : ", workspace " + user.workspace())
                + (user.enabled() ? "" : ", disabled");
    }
}
