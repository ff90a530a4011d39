package io.tagwell.store.history.postgres;

import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What TimescaleDB adds to the tables, and the trend views for readers in SQL, which are plain views without it. It
 * uses the older names of the extension's functions, which every release from 2.0 on has.
 */
final class Timescale {
    private static final Logger LOG = LoggerFactory.getLogger(Timescale.class);

    /** Dropping a chunk does not respect snapshots, so each read holds this lock. */
    static final String KEEP_CHUNKS = "select pg_advisory_xact_lock_shared(hashtext('tagwell.samples'))";

    private record Level(String name, Resolution resolution, String refreshEvery) {
        long seconds() {
            return Archive.seconds(resolution);
        }

        boolean isKeptForEver() {
            return resolution.keepMicros() == Retention.FOR_EVER;
        }

        String keptPlus(int days) {
            return "interval '" + (TimeUnit.MICROSECONDS.toDays(resolution.keepMicros()) + days) + " days'";
        }
    }

    private static final List<Level> LEVELS = List.of(
            new Level("1m", Resolution.MINUTE, "1 minute"),
            new Level("5m", Resolution.FIVE_MINUTES, "5 minutes"),
            new Level("1h", Resolution.HOUR, "30 minutes"),
            new Level("1d", Resolution.DAY, "1 hour"));

    /** {@code avg} sums squares too, and fails the whole query if that overflows. The bound also keeps NaN out. */
    private static final String AGGREGATE = """
            select series, %s as bucket, count(*) as count, min(value_double) as min, max(value_double) as max,
                avg(value_double) as mean
            from tagwell.samples where quality >= 64 and quality <> 500 and abs(value_double) < 1e140 group by 1, 2""";

    /** A refresh erases what retention has deleted. That is harmless here, since the archive has taken over by then. */
    private static final String TREND = """
            create view tagwell.trend_%1$s as
            select topic, field, time, count, min, max, mean from tagwell.series join (
                select series, bucket as time, count, min, max, mean from tagwell.samples_%1$s s
                where %3$s and not exists (
                    select from tagwell.archive a where a.series = s.series and seconds = %2$s and a.time = bucket)
                union all
                select series, time, sum(count)::bigint, min(min), max(max), sum(mean::numeric * count)::float8 / sum(count)
                from tagwell.archive where seconds = %2$s and count > 0 and greatest(max, -min) < 1e140 group by 1, 2
            ) both_kinds on id = series""";

    private Timescale() {}

    /** Creates the extension, if the server has loaded it and the user may. */
    static void install(Session session) throws SQLException {
        // Where the library is not preloaded, trying would end the connection.
        if (session.holds("current_setting('timescaledb.disable_load', true) = 'off'"
                + " and not exists (select from pg_extension where extname = 'timescaledb')")) {
            session.execute("savepoint extension");
            try {
                // For a user named tagwell it would go into history's schema, and be dropped with that.
                session.execute("create extension timescaledb schema public");
            } catch (SQLException refused) {
                LOG.warn(
                        "TimescaleDB could not be installed, so history's tables stay plain: {}", refused.getMessage());
                session.execute("rollback to extension");
            }
        }
    }

    /** Brings the database in line with the settings and with what the server can do. */
    static void tune(Session session, Server server, PostgresSettings settings) throws SQLException {
        String chunk = "interval '" + settings.chunkInterval().toSeconds() + " seconds'";
        String hot = "interval '" + settings.hotWindow().toSeconds() + " seconds'";
        String tuning = server.timescaleDb() == null ? "plain" : chunk + (server.compresses() ? ", " + hot : "");
        if (session.holds("tuning = ? from tagwell.store", tuning)) {
            return;
        }
        if (server.timescaleDb() != null) {
            findFunctions(session);
            session.execute("select create_hypertable('tagwell.samples', 'time', chunk_time_interval => " + chunk
                    + ", create_default_indexes => false, migrate_data => true, if_not_exists => true)");
            session.execute("select set_chunk_time_interval('tagwell.samples', " + chunk + ")");
        }
        if (server.compresses()) {
            compress(session, hot);
        }
        for (Level level : LEVELS) {
            aggregate(session, level, server.compresses());
        }
        session.execute("update tagwell.store set tuning = ?", tuning);
    }

    private static void findFunctions(Session session) throws SQLException {
        session.execute("select set_config('search_path', extnamespace::regnamespace::text, true)"
                + " from pg_extension where extname = 'timescaledb'");
    }

    private static void compress(Session session, String after) throws SQLException {
        if (!session.holds("compression_enabled from timescaledb_information.hypertables"
                + " where hypertable_schema = 'tagwell' and hypertable_name = 'samples'")) {
            session.execute("alter table tagwell.samples set (timescaledb.compress,"
                    + " timescaledb.compress_segmentby = 'series', timescaledb.compress_orderby = 'time')");
        }
        // Adding never changes a policy that is there.
        session.execute("select remove_compression_policy('tagwell.samples', if_exists => true)");
        session.execute("select add_compression_policy('tagwell.samples', compress_after => " + after + ")");
    }

    private static void aggregate(Session session, Level level, boolean continuous) throws SQLException {
        String view = "tagwell.samples_" + level.name;
        if (session.holds("to_regclass(?) is not null", view)) {
            if (!continuous
                    || session.holds(
                            "exists (select from timescaledb_information.continuous_aggregates"
                                    + " where view_schema || '.' || view_name = ?)",
                            view)) {
                return;
            }
            session.execute("drop view tagwell.trend_" + level.name + ", " + view);
        }
        String width = "interval '" + level.seconds() + " seconds'";
        if (continuous) {
            session.execute("create materialized view " + view
                    + " with (timescaledb.continuous, timescaledb.materialized_only = false) as "
                    + AGGREGATE.formatted("time_bucket(" + width + ", time)") + " with no data");
            session.execute("select add_continuous_aggregate_policy('%s', %s, %s, interval '%s')"
                    .formatted(view, level.isKeptForEver() ? "null" : level.keptPlus(1), width, level.refreshEvery));
            if (!level.isKeptForEver()) {
                session.execute("select add_retention_policy('" + view + "', drop_after => " + level.keptPlus(2) + ")");
            }
        } else {
            session.execute("create view " + view + " as "
                    + AGGREGATE.formatted(
                            "to_timestamp(floor(extract(epoch from time) / %1$s) * %1$s)".formatted(level.seconds())));
        }
        session.execute(TREND.formatted(
                level.name,
                level.seconds(),
                level.isKeptForEver() ? "true" : "bucket >= now() - " + level.keptPlus(0)));
    }

    /** Drops the chunks that end by this time, unless a read is under way. Gives the samples that went. */
    static long dropChunks(Session session, long beforeMicros) throws SQLException {
        String count = "select count(*) from tagwell.samples where time < " + Sql.time(beforeMicros);
        long before = session.number(count);
        findFunctions(session);
        session.execute("savepoint chunks; set local lock_timeout = '1s'");
        try {
            session.execute("select pg_advisory_xact_lock(hashtext('tagwell.samples'))");
            session.execute("select drop_chunks('tagwell.samples', older_than => " + Sql.time(beforeMicros) + ")");
        } catch (SQLException inUse) {
            LOG.debug("Chunks could not be dropped, so their rows are deleted instead", inUse);
            session.execute("rollback to chunks");
        }
        return before - session.number(count);
    }
}
