package io.tagwell.store.history.postgres;

import io.tagwell.plugin.sql.fixture.Postgres;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.SeriesNames;
import java.time.Duration;
import java.util.UUID;
import java.util.stream.IntStream;

/** A hub with one run, and the series 0 to 29. */
record TestWriter(String hubId, UUID run) implements Writer {
    static final long RESUME_AFTER = 1000;

    TestWriter(String hubId) {
        this(hubId, UUID.randomUUID());
    }

    static PostgresSettings settings(int port, String database) {
        return new PostgresSettings(
                new PostgresSettings.Address(
                        Postgres.HOST, port, database, PostgresSettings.SslMode.DISABLE, Postgres.USER),
                Postgres.PASSWORD,
                Duration.ofHours(12),
                Duration.ofHours(24),
                8);
    }

    @Override
    public boolean continues(UUID other, long sequence) {
        return run.equals(other);
    }

    @Override
    public long resumeAfter(Mark found) {
        return RESUME_AFTER;
    }

    @Override
    public SeriesNames names() {
        return Sample.NAMES;
    }

    @Override
    public int[] series() {
        return IntStream.range(0, 30).toArray();
    }
}
