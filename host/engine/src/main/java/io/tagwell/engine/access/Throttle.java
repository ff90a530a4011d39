package io.tagwell.engine.access;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Holds an address back from one client for a minute, once it has tried too many different wrong passwords for it within a
 * minute. A device that repeats an outdated password is one guess. Bounded: the longest unused entries go first.
 * Thread-safe.
 */
final class Throttle {
    static final int MAX_GUESSES = 10;
    static final Duration WINDOW = Duration.ofMinutes(1);
    static final int MAX_SUSPECTS = 10_000;
    private static final int MAX_FAMILIAR = 50_000;

    /** @param identity empty for all user names that are unknown */
    record Key(String address, String identity) {
        /** One IPv6 host commands a whole /64. */
        static Key of(InetAddress address, String identity) {
            String text = address.getHostAddress();
            if (address instanceof Inet6Address && !address.isLoopbackAddress()) {
                text = String.join(":", List.of(text.split(":", -1)).subList(0, 4)) + "::/64";
            }
            return new Key(text, identity);
        }
    }

    private final class Guesses {
        final Set<Long> seen = new HashSet<>();
        Instant since;

        Guesses(Instant since) {
            this.since = since;
        }

        boolean isOver(Instant now) {
            return Duration.between(since, now).abs().compareTo(WINDOW) >= 0;
        }

        boolean holds(Instant now) {
            return seen.size() >= maxGuesses && !isOver(now);
        }
    }

    private final Clock clock;
    private final int maxGuesses;
    private final Map<Key, Guesses> suspects = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<Key, Boolean> familiar = new LinkedHashMap<>(16, 0.75f, true);

    Throttle(Clock clock, int maxGuesses) {
        this.clock = clock;
        this.maxGuesses = maxGuesses;
    }

    synchronized boolean holds(Key key) {
        Guesses guesses = suspects.get(key);
        return guesses != null && guesses.holds(clock.instant());
    }

    /** Whether this address has signed in as this client before. */
    synchronized boolean isFamiliar(Key key) {
        return familiar.containsKey(key);
    }

    synchronized void succeeded(Key key) {
        familiar.put(key, true);
        trim(familiar, MAX_FAMILIAR);
    }

    /** Says whether this guess began a hold. */
    synchronized boolean failed(Key key, String guess) {
        Instant now = clock.instant();
        Guesses guesses = suspects.get(key);
        if (guesses == null || guesses.isOver(now)) {
            guesses = new Guesses(now);
            suspects.put(key, guesses);
            trim(suspects, MAX_SUSPECTS);
        }
        if (guesses.holds(now)) {
            return false;
        }
        guesses.seen.add(ByteBuffer.wrap(Secrets.sha256(guess)).getLong());
        if (guesses.holds(now)) {
            guesses.since = now;
        }
        return guesses.holds(now);
    }

    synchronized List<String> heldAddresses() {
        Instant now = clock.instant();
        return suspects.entrySet().stream()
                .filter(entry -> entry.getValue().holds(now))
                .map(entry -> entry.getKey().address())
                .distinct()
                .sorted()
                .toList();
    }

    private static void trim(Map<Key, ?> entries, int limit) {
        if (entries.size() > limit) {
            entries.remove(entries.keySet().iterator().next());
        }
    }
}
