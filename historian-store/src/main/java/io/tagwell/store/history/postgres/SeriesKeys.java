package io.tagwell.store.history.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.history.SeriesNames;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.Collection;

/**
 * A series' id in the database comes from its name, not from the hub's id for it. A hub that was restored from a backup
 * gives its ids out again, and would otherwise mix two series. Thread-safe.
 */
final class SeriesKeys {
    private final SeriesNames names;

    SeriesKeys(SeriesNames names) {
        this.names = names;
    }

    long of(int series) {
        try {
            byte[] name = (names.topic(series) + '\0' + names.field(series)).getBytes(UTF_8);
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(name))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }

    long[] of(Collection<Integer> series) {
        return series.stream().mapToLong(this::of).toArray();
    }

    /** Names them for readers in SQL, whose text cannot hold a NUL. */
    void register(Session session, Collection<Integer> series) throws SQLException {
        if (!series.isEmpty()) {
            session.execute(
                    "insert into tagwell.series select * from unnest(?::bigint[], ?::text[], ?::text[])"
                            + " on conflict do nothing",
                    of(series),
                    series.stream().map(names::topic).map(SeriesKeys::legible).toArray(String[]::new),
                    series.stream().map(names::field).map(SeriesKeys::legible).toArray(String[]::new));
        }
    }

    private static String legible(String name) {
        return name.replace('\0', '\uFFFD');
    }
}
