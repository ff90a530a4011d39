package io.tagwell.engine.access;

import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A user as stored.
 *
 * @param passwordHash null for one who signs in by links alone
 * @param generation sessions and links hold it, and end when it is replaced
 */
record UserAccount(User user, @Nullable String passwordHash, long generation) {
    /** Names match in any letter case, and however their accents are composed. */
    static String keyOf(String name) {
        return Normalizer.normalize(name.strip(), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    }

    String key() {
        return keyOf(user.name());
    }

    UserAccount with(User changed) {
        return new UserAccount(
                changed, passwordHash, changed.enabled() == user.enabled() ? generation : Secrets.RANDOM.nextLong());
    }

    UserAccount withPassword(String hash) {
        return new UserAccount(user, hash, Secrets.RANDOM.nextLong());
    }
}
