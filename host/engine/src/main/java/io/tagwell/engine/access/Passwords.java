package io.tagwell.engine.access;

import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.events.Events;
import java.net.InetAddress;
import java.text.Normalizer;
import java.time.Clock;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Hashes users' passwords, and checks them under a throttle. Thread-safe; both take a good part of a second. */
final class Passwords {
    static final int ROUNDS = 600_000;
    static final int MAX_GUESSES_BY_ADDRESS = 30;

    private static final int MIN_LENGTH = 8;
    private static final int MAX_WAITING = 16;

    private final int rounds;
    private final Events events;
    private final Throttle byName;
    private final Throttle byAddress;

    /** So that guessers can hold few of the server's threads, and one core. */
    private final Semaphore waiting = new Semaphore(MAX_WAITING);

    private final Semaphore turn = new Semaphore(1, true);

    Passwords(int rounds, Events events, Clock clock) {
        this.rounds = rounds;
        this.events = events;
        byName = new Throttle(clock, Throttle.MAX_GUESSES);
        byAddress = new Throttle(clock, MAX_GUESSES_BY_ADDRESS);
    }

    /** @throws ConfigException.Invalid if it will not do as this user's password */
    String hash(String name, String password) {
        if (password.codePointCount(0, password.length()) < MIN_LENGTH) {
            throw new ConfigException.Invalid("password", "Give at least " + MIN_LENGTH + " characters");
        }
        Labels.checkText("password", password);
        if (UserAccount.keyOf(password).equals(UserAccount.keyOf(name))) {
            throw new ConfigException.Invalid("password", "Give something other than the user's name");
        }
        return Secrets.slowHash(normal(password), rounds);
    }

    /**
     * Takes as long, and counts the same, whether or not there is a hash.
     *
     * @param hash null if nobody can sign in under this name
     * @throws SignInException if it cannot be checked now
     */
    boolean matches(String name, @Nullable String hash, String candidate, InetAddress address) {
        Throttle.Key named = Throttle.Key.of(address, Secrets.hashOfMade(UserAccount.keyOf(name)));
        Throttle.Key any = Throttle.Key.of(address, "");
        refuseIfHeld(named, any);
        if (!waiting.tryAcquire()) {
            throw new SignInException(SignInException.Reason.BUSY, "The hub is busy with other sign-ins. Try again.");
        }
        turn.acquireUninterruptibly();
        try {
            // Again, or guesses that are sent together would all be tried.
            refuseIfHeld(named, any);
            boolean right = Secrets.matches(hash == null ? Secrets.unmatchable(rounds) : hash, normal(candidate));
            if (!right) {
                count(named, any);
            }
            return right;
        } finally {
            turn.release();
            waiting.release();
        }
    }

    private void count(Throttle.Key named, Throttle.Key any) {
        // A repeated guess costs as much as a new one, so each counts.
        String attempt = Secrets.randomHex(8);
        boolean nameHeld = byName.failed(named, attempt);
        boolean addressHeld = byAddress.failed(any, attempt);
        if (nameHeld || addressHeld) {
            events.warn(
                    "sign-in throttle",
                    any.address() + " is held back for a minute from " + (addressHeld ? "every" : "one")
                            + " user name, after too many wrong passwords");
        }
    }

    private void refuseIfHeld(Throttle.Key named, Throttle.Key any) {
        if (byName.holds(named) || byAddress.holds(any)) {
            throw new SignInException(
                    SignInException.Reason.THROTTLED,
                    "Too many wrong passwords have come from this address. Try again in a minute.");
        }
    }

    /** Keyboards differ in how they compose an accent. */
    private static String normal(String password) {
        return Normalizer.normalize(password, Normalizer.Form.NFKC);
    }
}
