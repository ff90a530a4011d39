package io.tagwell.engine.delivery.store;

import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The addresses at which one subscription's rows may have left something, such as a retained message. A claim is on disk
 * before the first row goes to its address, and until the removal is confirmed, so no crash leaves one unknown.
 */
public final class Claims {
    /** No id or URI has it. */
    private static final char SEPARATOR = '\0';

    private static final byte[] VALUE = {StoredRows.VERSION};

    /** How many instances use each address now, over all of a destination's subscriptions. Thread-safe. */
    public static final class Users {
        private final Map<String, Integer> counts = new ConcurrentHashMap<>();

        private void add(String address, int change) {
            counts.merge(address, change, (had, more) -> had + more == 0 ? null : had + more);
        }

        public boolean has(String address) {
            return counts.containsKey(address);
        }
    }

    private final StateStore store;
    private final String destinationId;
    private final String prefix;
    private final Users users;
    private final Map<String, String> inUse = new HashMap<>();
    private final Set<String> unwritten = new HashSet<>();
    private final Set<String> cleared = new HashSet<>();

    Claims(StateStore store, String destinationId, String uid, Users users) {
        this.store = store;
        this.destinationId = destinationId;
        this.users = users;
        prefix = prefix(destinationId) + uid + SEPARATOR;
    }

    /** Claims outlive their subscription, and go with the destination. */
    public static String prefix(String destinationId) {
        return "claim/" + destinationId + SEPARATOR;
    }

    private String key(String instance, String address) {
        return prefix + instance + SEPARATOR + address;
    }

    /** Where the instance's last row went. */
    public @Nullable String addressOf(String instance) {
        return inUse.get(instance);
    }

    /** The instance's rows now go to this address, or nowhere. */
    public void move(String instance, @Nullable String address) {
        resume(instance, address);
        if (address != null) {
            unwritten.add(key(instance, address));
            cleared.remove(key(instance, address));
        }
    }

    /** As {@link #move}, for a claim that is on disk. */
    public void resume(String instance, @Nullable String address) {
        String before = address == null ? inUse.remove(instance) : inUse.put(instance, address);
        if (before != null) {
            users.add(before, -1);
        }
        if (address != null) {
            users.add(address, 1);
        }
    }

    public boolean isUsed(String address) {
        return users.has(address);
    }

    /** Before the rows that made new claims are sent. */
    public void writeAhead() throws IOException {
        if (!unwritten.isEmpty()) {
            Changes changes = new Changes();
            unwritten.forEach(key -> changes.put(key, VALUE));
            store.commit(changes);
            unwritten.clear();
        }
    }

    /** Nothing of the instance is left at this address, unless it has moved back since. */
    public void clear(String instance, String address) {
        if (!address.equals(inUse.get(instance))) {
            cleared.add(key(instance, address));
        }
    }

    /** Every claim that is not cleared, by instance. */
    public Map<String, List<String>> recorded() {
        Map<String, List<String>> recorded = new LinkedHashMap<>();
        for (String key : store.keys(prefix)) {
            int split = key.indexOf(SEPARATOR, prefix.length());
            if (!cleared.contains(key)) {
                recorded.computeIfAbsent(key.substring(prefix.length(), split), unused -> new ArrayList<>(1))
                        .add(key.substring(split + 1));
            }
        }
        return recorded;
    }

    /** Takes over the claims of every subscription of the destination but these. */
    public void inheritAllBut(Set<String> uids) throws IOException {
        String shared = prefix(destinationId);
        Changes changes = new Changes();
        for (List<String> next = store.keys(shared, "", 1); !next.isEmpty(); ) {
            String uid = next.get(0).substring(shared.length(), next.get(0).indexOf(SEPARATOR, shared.length()));
            String theirs = shared + uid + SEPARATOR;
            if (!uids.contains(uid)) {
                store.keys(theirs).forEach(key -> changes.put(prefix + key.substring(theirs.length()), VALUE));
                changes.deletePrefix(theirs);
            }
            next = store.keys(shared, shared + uid + (char) (SEPARATOR + 1), 1);
        }
        if (!changes.isEmpty()) {
            store.commit(changes);
        }
    }

    /** Which addresses are in use is no longer known. */
    public void forgetUse() {
        inUse.values().forEach(address -> users.add(address, -1));
        inUse.clear();
        unwritten.clear();
    }

    void writeUnsaved(Changes changes) {
        cleared.forEach(changes::delete);
    }

    void saved() {
        cleared.clear();
    }
}
