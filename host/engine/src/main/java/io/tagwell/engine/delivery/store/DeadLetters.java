package io.tagwell.engine.delivery.store;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.context.HubServices;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One subscription's refused rows. A refusal is on disk before anything later is sent, but it is provisional until its
 * lane's cursor passes it, in the same commit. So a row is a dead letter exactly once, and is never skipped without one.
 * The subscription's lock guards it.
 */
public final class DeadLetters {
    private static final String DEAD = "dead/";

    private final HubServices hub;
    private final StateStore store;
    private final String subscription;
    private final String letterPrefix;
    private final String provisionalPrefix;
    private long nextNumber;
    private volatile long count;
    private volatile long bytes;
    private boolean anyProvisional;

    DeadLetters(HubServices hub, String uid, String subscription) {
        this.hub = hub;
        this.store = hub.state();
        this.subscription = subscription;
        letterPrefix = DEAD + uid + "-";
        provisionalPrefix = "refused/" + uid + "/";
        List<String> keys = store.keys(letterPrefix);
        nextNumber = keys.isEmpty()
                ? 0
                : HexFormat.fromHexDigitsToLong(keys.get(keys.size() - 1).substring(letterPrefix.length())) + 1;
        // By the clock too, so that an id from before a restart never names another letter.
        nextNumber = Math.max(nextNumber, Micros.of(hub.clock().instant()));
        recount();
    }

    /** After anything but the steady flow of refusals. */
    public void recount() {
        count = store.keys(letterPrefix).size();
        bytes = store.bytes(letterPrefix) + store.bytes(provisionalPrefix);
        anyProvisional = !store.keys(provisionalPrefix, "", 1).isEmpty();
    }

    public long count() {
        return count;
    }

    public boolean anyProvisional() {
        return anyProvisional;
    }

    /** With the provisional ones. */
    public long bytes() {
        return bytes;
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
    public void refuse(Lane lane, List<Refused> rows) throws IOException {
        if (rows.isEmpty()) {
            return;
        }
        Changes changes = new Changes();
        long added = 0;
        for (Refused refused : rows) {
            BinaryWriter out = new BinaryWriter()
                    .u8(StoredRows.VERSION)
                    .text(refused.reason())
                    .int64(Micros.of(hub.clock().instant()));
            StoredRows.write(refused.row(), null, out);
            changes.put(lanePrefix(lane) + refused.position(), out.toBytes());
            added += out.size();
        }
        anyProvisional = true;
        store.commit(changes);
        bytes += added;
    }

    /** Adds what makes dead letters of the refusals that a cursor has passed, and returns how many those are. */
    public int decide(Changes changes, Lane lane, Mark done) throws IOException {
        int decided = 0;
        for (String key : provisional(lane)) {
            Optional<byte[]> letter = done.covers(positionOf(lane, key)) ? store.get(key) : Optional.empty();
            if (letter.isPresent()) {
                changes.delete(key).put(newKey(), letter.get());
                decided++;
            }
        }
        return decided;
    }

    /** The changes of {@link #decide} are on disk. */
    @SuppressWarnings("NonAtomicVolatileUpdate") // One writer at a time.
    public void decided(int letters) {
        if (letters > 0) {
            count += letters;
            anyProvisional = !store.keys(provisionalPrefix, "", 1).isEmpty();
        }
    }

    /** Withdraws the refusals after a mark: those rows are about to be sent again. */
    public void withdrawAfter(Lane lane, Mark delivered) throws IOException {
        Changes changes = new Changes();
        provisional(lane).stream()
                .filter(key -> !delivered.covers(positionOf(lane, key)))
                .forEach(changes::delete);
        if (!changes.isEmpty()) {
            store.commit(changes);
            recount();
        }
    }

    private List<String> provisional(Lane lane) {
        return anyProvisional ? store.keys(lanePrefix(lane)) : List.of();
    }

    private Position positionOf(Lane lane, String key) {
        return Position.parse(key.substring(lanePrefix(lane).length())).orElseThrow();
    }

    private String lanePrefix(Lane lane) {
        return provisionalPrefix + lane.id() + "/";
    }

    private String newKey() {
        return letterPrefix + HexFormat.of().toHexDigits(nextNumber++);
    }

    /** Oldest first, starting after the given id. */
    public List<DeadLetter> list(String afterId, int limit, Predicate<String> ids) throws IOException {
        List<DeadLetter> letters = new ArrayList<>();
        for (String key : store.keys(letterPrefix, DEAD + afterId, limit)) {
            String id = key.substring(DEAD.length());
            if (ids.test(id)) {
                store.get(key).ifPresent(stored -> {
                    BinaryReader in = new BinaryReader(stored).expectVersion(StoredRows.VERSION, "dead letter");
                    letters.add(new DeadLetter(id, subscription, in.text(), in.int64(), StoredRows.readRow(in, null)));
                });
            }
        }
        return letters;
    }

    /** Adds what deletes these letters, and returns how many they are. */
    public int remove(Changes changes, Predicate<String> ids) {
        List<String> keys = store.keys(letterPrefix).stream()
                .filter(key -> ids.test(key.substring(DEAD.length())))
                .toList();
        keys.forEach(changes::delete);
        return keys.size();
    }

    /** Adds what copies another subscription's letters here. */
    public void adopt(Changes changes, DeadLetters other) throws IOException {
        for (String key : store.keys(other.letterPrefix)) {
            store.get(key).ifPresent(letter -> changes.put(newKey(), letter));
        }
    }

    public void deleteLane(Changes changes, Lane lane) {
        if (anyProvisional) {
            changes.deletePrefix(lanePrefix(lane));
        }
    }

    void deleteAll(Changes changes) {
        changes.deletePrefix(letterPrefix).deletePrefix(provisionalPrefix);
    }
}
