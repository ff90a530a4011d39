package io.tagwell.engine.payload;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds one message's field names, within the limits. A name that was built lately comes back as the same String, so
 * it is not allocated or hashed again, and compares by identity.
 */
final class FieldNames {
    private record Joined(@Nullable String parent, String key, String name) {}

    private static final int CACHE_BITS = 15;
    private static final int MAX_CACHED_CHARS = 128;

    /** Shared without a lock: entries are immutable, and a lost one is only built again. */
    private static final @Nullable Joined[] CACHE = new Joined[1 << CACHE_BITS];

    private long joinedChars;

    /** The name of a key below a parent, or of a key or id alone. */
    String of(@Nullable String parent, String key) throws RefusedPayloadException {
        int slot = ((Objects.hashCode(parent) * 92_821 + key.hashCode()) * 0x9E3779B9) >>> (Integer.SIZE - CACHE_BITS);
        Joined cached = CACHE[slot];
        String name;
        if (cached != null && cached.key.equals(key) && Objects.equals(cached.parent, parent)) {
            name = cached.name;
        } else {
            String storable = JsonText.escapeLoneSurrogates(key);
            name = parent == null ? storable : parent + '.' + storable;
            if (name.length() > Limits.MAX_NAME_CHARS) {
                throw Limits.nameTooLong();
            }
            if (name.length() <= MAX_CACHED_CHARS) {
                CACHE[slot] = new Joined(parent, key, name);
            }
        }
        if (parent != null) {
            count(name);
        }
        return name;
    }

    /** Counts a name that repeats text from elsewhere in the message. */
    void count(String name) throws RefusedPayloadException {
        joinedChars += name.length();
        if (joinedChars > Limits.MAX_JOINED_CHARS) {
            throw Limits.namesTooLong();
        }
    }
}
