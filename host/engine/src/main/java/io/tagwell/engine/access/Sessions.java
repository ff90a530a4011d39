package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.events.Actor;
import io.tagwell.engine.events.Events;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Signs users in and out. A refused sign-in throws {@link SignInException}. Thread-safe. */
public final class Sessions {
    /** How long a session lasts, however much it is used. */
    public static final Duration LIFE = Duration.ofDays(30);

    public static final Duration LINK_LIFE = Duration.ofHours(24);

    static final int MAX_PER_USER = 50;

    private static final Duration NOTE_USE_EVERY = Duration.ofHours(1);
    private static final int SECRET_BYTES = 32;
    private static final String SIGN_IN = "sign-in";

    /** A new session and the secret for its cookie, which cannot be had again. */
    public record Begun(Session session, String secret) {
        @Override
        public String toString() {
            return session.user().name();
        }
    }

    private record Link(String userKey, long generation, Instant expires) {}

    private final AccessStore store;
    private final Roster roster;
    private final Users users;
    private final Passwords passwords;
    private final Events events;
    private final Clock clock;
    private final String setupToken = Secrets.randomHex(SECRET_BYTES);

    /** By the hash of the token, under the store's lock. */
    private final Map<String, Link> links = new HashMap<>();

    private volatile boolean setupSpent;

    Sessions(AccessStore store, Users users, Passwords passwords, Events events, Clock clock) {
        this.store = store;
        this.roster = store.roster();
        this.users = users;
        this.passwords = passwords;
        this.events = events;
        this.clock = clock;
    }

    /** The console's page that makes the first administrator, while there is no user. Each start has another. */
    public Optional<String> setupLink(String hubUrl) {
        return needsSetup() ? Optional.of(hubUrl + "/#/setup?token=" + setupToken) : Optional.empty();
    }

    public boolean needsSetup() {
        return !setupSpent && users.isEmpty();
    }

    /** Makes the first administrator. A name or password that is refused leaves the token usable. */
    public Begun setUp(String token, String name, String password, InetAddress address) throws IOException {
        refuseIfSetUp();
        if (!Secrets.matches(Secrets.hashOfMade(setupToken), token)) {
            throw refusal(
                    address,
                    "a setup link",
                    "This link is not valid. Use the one that the hub printed at its latest start.");
        }
        UserAccount account = users.draft(name, new UserChange(Role.ADMINISTRATOR, null, true, password));
        synchronized (store) {
            refuseIfSetUp();
            users.add(account);
            setupSpent = true;
            return signedIn(account, "the setup link", address);
        }
    }

    public Begun signIn(String name, String password, InetAddress address) {
        UserAccount known = roster.users.get(UserAccount.keyOf(name));
        String hash = known == null || !known.user().enabled() ? null : known.passwordHash();
        boolean right = passwords.matches(name, hash, password, address);
        if (right && known != null) {
            synchronized (store) {
                // The user may have changed while the check ran.
                UserAccount account = current(known.key(), known.generation());
                if (account != null) {
                    return signedIn(account, "a password", address);
                }
            }
        }
        // An unknown name is not repeated: it may be a password typed in the wrong box.
        String who = known == null
                ? "an unknown user name"
                : "the user " + known.user().name();
        throw refusal(address, who, "The name or password is wrong.");
    }

    /**
     * The console's page that signs this user in once, within {@link #LINK_LIFE} and until the hub stops. It replaces
     * the user's earlier link.
     *
     * @param hubUrl such as {@code http://127.0.0.1:4571}
     */
    public String link(String name, String hubUrl) {
        synchronized (store) {
            UserAccount account = users.account(name);
            if (!account.user().enabled()) {
                throw new ConfigException.Conflict("The user " + account.user().name() + " is disabled");
            }
            String token = Secrets.randomHex(SECRET_BYTES);
            links.values().removeIf(link -> link.userKey().equals(account.key()));
            links.put(Secrets.hashOfMade(token), new Link(account.key(), account.generation(), now().plus(LINK_LIFE)));
            Actor.audit(
                    events,
                    Users.SUBJECT,
                    "A sign-in link was made for " + account.user().name());
            return hubUrl + "/#/sign-in?token=" + token;
        }
    }

    public Begun signInByLink(String token, InetAddress address) {
        synchronized (store) {
            Link link = links.remove(Secrets.hashOfMade(token));
            UserAccount account =
                    link == null || !now().isBefore(link.expires()) ? null : current(link.userKey(), link.generation());
            if (account == null) {
                throw refusal(address, "a link", "This link has been used or has expired. Ask for another.");
            }
            return signedIn(account, "a link", address);
        }
    }

    /** The session of a cookie, which counts as a use of it. About once an hour, that waits for the disk. */
    public Optional<Session> use(String secret) {
        StoredSession stored = roster.sessions.get(Secrets.hashOfMade(secret));
        UserAccount account = ownerOf(stored);
        if (stored == null || account == null) {
            return Optional.empty();
        }
        if (now().isAfter(stored.used().plus(NOTE_USE_EVERY))) {
            StoredSession used = stored.usedAt(now());
            synchronized (store) {
                if (roster.sessions.replace(stored.secretHash(), stored, used)) {
                    note(connection -> Roster.put(connection, used));
                }
            }
        }
        return Optional.of(new Session(stored, account.user()));
    }

    /** Whether it still lasts, with the same role and workspace. Takes no lock, and does not count as a use. */
    public boolean isCurrent(Session session) {
        UserAccount account = ownerOf(roster.sessions.get(session.secretHash()));
        return account != null
                && account.user().role() == session.user().role()
                && Objects.equals(account.user().workspace(), session.user().workspace());
    }

    /** @throws IOException if that cannot be saved. It has ended all the same, but a restart might bring it back */
    public void signOut(Session session) throws IOException {
        synchronized (store) {
            if (roster.sessions.remove(session.secretHash()) != null) {
                Actor.record(events, SIGN_IN, session.user().name() + " signed out");
                store.commit("", connection -> Roster.deleteSession(connection, session.secretHash()));
            }
        }
    }

    /** Ends all of the user's sessions, and begins one in place of this, with the same CSRF token. */
    public Begun changePassword(Session session, String current, String password, InetAddress address)
            throws IOException {
        UserAccount before = requireOwner(session);
        String name = before.user().name();
        if (before.passwordHash() != null && !passwords.matches(name, before.passwordHash(), current, address)) {
            throw new ConfigException.Invalid("current", "This is not your present password");
        }
        String hash = passwords.hash(name, password);
        synchronized (store) {
            UserAccount after = requireOwner(session).withPassword(hash);
            users.save(after);
            Actor.record(events, Users.SUBJECT, name + " changed their password");
            return begin(after, session.csrfToken());
        }
    }

    private Begun signedIn(UserAccount account, String means, InetAddress address) {
        UserAccount seen = account.with(account.user().signedIn(now()));
        roster.users.put(seen.key(), seen);
        Actor.record(
                events, SIGN_IN, seen.user().name() + " signed in with " + means + " from " + address.getHostAddress());
        return begin(seen, Secrets.randomHex(SECRET_BYTES));
    }

    private Begun begin(UserAccount account, String csrfToken) {
        String secret = Secrets.randomHex(SECRET_BYTES);
        StoredSession stored = new StoredSession(
                Secrets.hashOfMade(secret), account.key(), account.generation(), csrfToken, now(), now());
        List<String> ended = toClearFor(account);
        ended.forEach(roster.sessions::remove);
        roster.sessions.put(stored.secretHash(), stored);
        note(connection -> {
            for (String hash : ended) {
                Roster.deleteSession(connection, hash);
            }
            Roster.put(connection, account);
            Roster.put(connection, stored);
        });
        return new Begun(new Session(stored, account.user()), secret);
    }

    /** Everyone's sessions that are over, and this user's longest unused that leave no room for another. */
    private List<String> toClearFor(UserAccount account) {
        Stream<StoredSession> over = roster.sessions.values().stream().filter(each -> ownerOf(each) == null);
        Stream<StoredSession> surplus = roster.sessions.values().stream()
                .filter(each -> each.userKey().equals(account.key()) && ownerOf(each) != null)
                .sorted(Comparator.comparing(StoredSession::used).reversed())
                .skip(MAX_PER_USER - 1L);
        return Stream.concat(over, surplus).map(StoredSession::secretHash).toList();
    }

    /** The operator of a hub with a full disk must be able to sign in and see that. */
    private void note(AccessStore.Statements change) {
        try {
            store.note(change);
        } catch (IOException e) {
            events.warn(SIGN_IN, "A session cannot be saved, so it may end at the next start: " + e.getMessage());
        }
    }

    private UserAccount requireOwner(Session session) {
        UserAccount account = ownerOf(roster.sessions.get(session.secretHash()));
        if (account == null) {
            throw new SignInException(SignInException.Reason.WRONG, "The session has ended. Sign in again.");
        }
        return account;
    }

    private @Nullable UserAccount ownerOf(@Nullable StoredSession session) {
        return session == null || session.hasExpired(now()) ? null : current(session.userKey(), session.generation());
    }

    private @Nullable UserAccount current(String userKey, long generation) {
        UserAccount account = roster.users.get(userKey);
        return account != null
                        && account.generation() == generation
                        && account.user().enabled()
                ? account
                : null;
    }

    private void refuseIfSetUp() {
        if (!needsSetup()) {
            throw new ConfigException.Conflict("The hub has been set up already. Sign in instead");
        }
    }

    private SignInException refusal(InetAddress address, String with, String message) {
        events.warn(
                SIGN_IN,
                "A sign-in to the console from " + address.getHostAddress() + " with " + with + " was refused");
        return new SignInException(SignInException.Reason.WRONG, message);
    }

    /** To the millisecond, as stored. */
    private Instant now() {
        return Instant.ofEpochMilli(clock.millis());
    }
}
