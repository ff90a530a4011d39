package io.tagwell.store.history.postgres;

import java.util.UUID;

/**
 * How far a database has come.
 *
 * @param store made with the schema, so a replica or a restored dump has the same
 * @param commits counts the hub's transactions. It falls only if the database is set back in time.
 * @param writtenMicros when the last of them was, by the database's clock
 */
public record Mark(UUID store, long commits, long sealedThrough, long writtenMicros) {
    /** Whether the database has everything that it had at the other mark. */
    public boolean includes(Mark earlier) {
        return store.equals(earlier.store) && commits >= earlier.commits && sealedThrough >= earlier.sealedThrough;
    }
}
