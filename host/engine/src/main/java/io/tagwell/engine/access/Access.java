package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.engine.access.SignIn.Refused;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.threads.Threads;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.Snapshot;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Signs devices, programs and users in, and says what they may do. Thread-safe; nothing waits for the disk unless it says so. */
public final class Access implements AutoCloseable {
    /** How long an access token lasts. */
    public static final Duration TOKEN_LIFE = Duration.ofHours(1);

    private static final Logger LOG = LoggerFactory.getLogger(Access.class);
    private static final String SIGN_IN = "sign-in";

    private final AccessStore store;
    private final Tokens tokens;
    private final Events events;
    private final Clients clients;
    private final Users users;
    private final Sessions sessions;
    private final ApiTokens apiTokens;
    private final Throttle throttle;
    private final List<Consumer<String>> listeners = new CopyOnWriteArrayList<>();
    private final LongAdder failed = new LongAdder();
    private final LongAdder throttled = new LongAdder();

    /** Half of the cores at most, so that data flows while a fleet signs in. {@link Credential} bounds its queue. */
    private final ExecutorService slowPool = Executors.newFixedThreadPool(
            Math.max(1, Runtime.getRuntime().availableProcessors() / 2), Threads.named("password-check"));

    private HubSettings.Anonymous anonymousFilters = new HubSettings.Anonymous(List.of(), List.of());
    private volatile @Nullable Principal anonymous;
    private volatile boolean trustAddresses;

    private Access(AccessStore store, Tokens tokens, Events events, Clock clock, int passwordRounds) {
        this.store = store;
        this.tokens = tokens;
        this.events = events;
        this.clients = new Clients(store, events, clock, this::changed);
        this.throttle = new Throttle(clock, Throttle.MAX_GUESSES);
        Passwords passwords = new Passwords(passwordRounds, events, clock);
        this.users = new Users(store, clients, passwords, events);
        this.sessions = new Sessions(store, users, passwords, events, clock);
        this.apiTokens = new ApiTokens(store, clients, events, clock);
    }

    /** Reads the users and clients. A home that has never had one opens no database, and gets no file. */
    public static Access open(Path home, Disk disk, HubSettings settings, Events events, Clock clock)
            throws IOException {
        return open(home, disk, settings, events, clock, Passwords.ROUNDS);
    }

    static Access open(Path home, Disk disk, HubSettings settings, Events events, Clock clock, int passwordRounds)
            throws IOException {
        Tokens tokens = new Tokens(home.resolve("config/token.key"), disk, clock);
        Access access = new Access(
                AccessStore.open(home.resolve("data/catalog"), disk, events, clock),
                tokens,
                events,
                clock,
                passwordRounds);
        access.apply(settings);
        return access;
    }

    public synchronized void apply(HubSettings settings) {
        trustAddresses = settings.broker().limits().trustClientAddresses();
        HubSettings.Anonymous filters = settings.broker().anonymous();
        if (!filters.equals(anonymousFilters)) {
            anonymousFilters = filters;
            anonymous = filters.publish().isEmpty() && filters.subscribe().isEmpty()
                    ? null
                    : new Principal(
                            Principal.ANONYMOUS, Principal.ANONYMOUS, null, 0, filters.publish(), filters.subscribe());
            changed(Principal.ANONYMOUS);
        }
    }

    public Clients clients() {
        return clients;
    }

    public Users users() {
        return users;
    }

    public Sessions sessions() {
        return sessions;
    }

    public ApiTokens apiTokens() {
        return apiTokens;
    }

    /**
     * Checks an MQTT client's credentials: an id with its secret or an access token, or neither for the anonymous
     * principal. The stage never fails. It is complete on return, unless a chosen secret needs its first check.
     */
    public CompletionStage<SignIn> authenticate(
            @Nullable String username, byte @Nullable [] password, InetAddress address) {
        String id = username == null ? "" : username;
        String secret = password == null ? "" : new String(password, UTF_8);
        if (id.isEmpty() && secret.isEmpty()) {
            Principal guest = anonymous;
            return CompletableFuture.completedFuture(
                    guest != null ? guest : refuse(Refused.CREDENTIALS_REQUIRED, "no user name", address));
        }
        if (!Tokens.looksLikeOne(secret)) {
            return authenticateSecret(id, secret, address);
        }
        Principal bearer = bearer(secret)
                .filter(principal -> id.isEmpty() || id.equals(principal.name()))
                .orElse(null);
        return CompletableFuture.completedFuture(
                bearer != null ? bearer : refuse(Refused.BAD_CREDENTIALS, "an access token", address));
    }

    /** As {@link #authenticate}, but only the client's secret will do: a token must not buy its own successor. */
    public CompletionStage<SignIn> authenticateSecret(String id, String secret, InetAddress address) {
        Account account = store.byId(id);
        Throttle.Key key = Throttle.Key.of(
                address, account == null ? "" : account.principal().identity());
        if (account == null) {
            // The name is not repeated: it may be a password typed in the wrong box.
            return CompletableFuture.completedFuture(wrong(key, id + "\0" + secret, "an unknown user name", address));
        }
        // A made secret cannot be guessed, and a fleet that has signed in from this address must not be shut out.
        boolean guessable = account.credential().isChosen();
        if (guessable && trustAddresses && throttle.holds(key) && !throttle.isFamiliar(key)) {
            return CompletableFuture.completedFuture(refuse(Refused.THROTTLED, id, address));
        }
        return account.credential().check(secret, slowPool).handle((right, failure) -> {
            if (failure != null) {
                return refuse(Refused.BUSY, id, address);
            }
            // The client may have changed while the check waited.
            Account now = store.byId(id);
            if (!right
                    || now == null
                    || !now.credential().hash().equals(account.credential().hash())) {
                return wrong(key, secret, id, address);
            }
            if (guessable) {
                throttle.succeeded(key);
            }
            return now.client().enabled() ? now.principal() : refuse(Refused.DISABLED, id, address);
        });
    }

    /** Makes a token that lasts {@link #TOKEN_LIFE}. The first one waits for the disk. */
    public String issueToken(Principal principal) throws IOException {
        return tokens.issue(principal, TOKEN_LIFE);
    }

    /** Whose access token this is, if it is still good. */
    public Optional<Principal> bearer(String token) {
        return tokens.verify(token, this::find);
    }

    /** A cheap test of whether a token that {@link #bearer} took is unexpired, and its client unchanged. */
    public BooleanSupplier whileUnchanged(Principal bearer, String token) {
        BooleanSupplier unexpired = tokens.unexpired(token);
        return () -> unexpired.getAsBoolean() && find(bearer.identity()).equals(Optional.of(bearer));
    }

    /**
     * The principal of a saved session or will, with today's rights. Empty if its client is deleted or disabled, or
     * for {@link Principal#ANONYMOUS} while no anonymous filter is set.
     */
    public Optional<Principal> find(String identity) {
        if (identity.equals(Principal.ANONYMOUS)) {
            return Optional.ofNullable(anonymous);
        }
        return Optional.ofNullable(store.byIdentity(identity))
                .filter(account -> account.client().enabled())
                .map(Account::principal);
    }

    /**
     * The principal of a connection, with today's rights. Empty if the connection must end: as for {@link #find}, or
     * because the secret has been rotated since. Call it once a new connection can be found by an {@link #onChange}
     * listener, for a change that came while it signed in.
     */
    public Optional<Principal> refresh(Principal signedIn) {
        return find(signedIn.identity()).filter(now -> now.generation() == signedIn.generation());
    }

    /**
     * Adds a listener for the identity of each principal that is changed, rotated, disabled or deleted. It runs on the
     * thread that made the change, before that returns, and sees it in {@link #find} and {@link #refresh}.
     *
     * @return what removes the listener
     */
    public Runnable onChange(Consumer<String> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    public SignInStatus signIns() {
        return new SignInStatus(failed.sum(), throttled.sum(), trustAddresses ? throttle.heldAddresses() : List.of());
    }

    /** Its files in the catalog. */
    public Snapshot snapshot() throws IOException {
        return store.snapshot();
    }

    @Override
    public void close() {
        slowPool.shutdown();
        store.close();
    }

    private SignIn wrong(Throttle.Key key, String guess, String who, InetAddress address) {
        if (trustAddresses && throttle.failed(key, guess)) {
            events.warn(
                    SIGN_IN + " throttle",
                    key.address() + " is held back for a minute after " + Throttle.MAX_GUESSES
                            + " wrong passwords with " + who);
            return refuse(Refused.BAD_CREDENTIALS, who, address);
        }
        return refuse(
                trustAddresses && throttle.holds(key) ? Refused.THROTTLED : Refused.BAD_CREDENTIALS, who, address);
    }

    private SignIn refuse(Refused reason, String who, InetAddress address) {
        failed.increment();
        if (reason == Refused.THROTTLED) {
            throttled.increment();
        }
        events.warn(
                SIGN_IN,
                "A sign-in from " + address.getHostAddress() + " with " + who + " was refused: " + reason.words());
        return reason;
    }

    private void changed(String identity) {
        for (Consumer<String> listener : listeners) {
            try {
                listener.accept(identity);
            } catch (RuntimeException e) {
                LOG.error("A change of access did not reach every connection", e);
            }
        }
    }
}
