package io.tagwell.engine.history;

import io.tagwell.store.history.postgres.Server;
import org.jspecify.annotations.Nullable;

/**
 * Which store keeps history.
 *
 * @param type of the store that is read and written now. It changes when a copy has ended.
 * @param database its address, or null for the embedded store
 * @param server null unless a database is open
 * @param copy the move that is under way or was the last, or null if there has been none
 */
public record StoreStatus(
        String type,
        @Nullable String database,
        @Nullable Server server,
        @Nullable Copy copy) {
    /**
     * @param state {@code Copying}, {@code Done}, or {@code Failed}, which is tried again
     * @param done samples, as is {@code total}
     */
    public record Copy(
            String state, long done, long total, @Nullable String error) {}
}
