package io.tagwell.store.history.postgres;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The tables. See docs/formats/postgres.md. */
final class Schema {
    static final int FORMAT = 1;

    static final String SAMPLE_COLUMNS = """
            series bigint not null, time timestamptz not null, value_double float8, value_long bigint,
            revision integer not null, quality integer not null, kind smallint not null,
            value_text text, value_bytes bytea""";

    private static final String TABLES = """
            create table tagwell.store (
                format integer not null, id uuid not null, hub text, run uuid, commits bigint not null,
                written timestamptz not null, sealed_through bigint not null, samples bigint not null, tuning text);
            create unique index store_has_one_row on tagwell.store ((true));
            insert into tagwell.store values (%2$s, gen_random_uuid(), null, null, 0, now(), 0, 0, null);
            create table tagwell.series (id bigint primary key, topic text not null, field text not null);
            create index on tagwell.series using hash (topic);
            create table tagwell.samples (%1$s, primary key (series, time));
            create table tagwell.superseded (%1$s, primary key (series, time, revision));
            create table tagwell.hours (
                series bigint not null, hour bigint not null, archived boolean not null default false,
                summary bytea, minutes bytea, primary key (series, hour));
            create index hours_to_summarize on tagwell.hours (hour) where summary is null;
            create table tagwell.archive (
                series bigint not null, first_micros bigint not null, last_micros bigint not null,
                time timestamptz not null, count bigint not null, min float8, max float8, mean float8,
                seconds integer not null, summary bytea not null, primary key (series, seconds, first_micros));
            create index on tagwell.archive (seconds, first_micros);
            create view tagwell.history as
                select topic, field, time, quality, value_double,
                    case kind when 2 then value_long::numeric
                              when 3 then value_long + 18446744073709551616 end as value_integer,
                    case kind when 1 then value_long = 1 end as value_boolean, value_text, value_bytes
                from tagwell.samples join tagwell.series on id = series
            """.formatted(SAMPLE_COLUMNS, FORMAT);

    private static final int OLDEST_SERVER = 130_000;

    private Schema() {}

    /** Changes nothing, and throws if history cannot be kept here. Empty if the tables are yet to be made. */
    static Optional<Ledger> inspect(Session session, PostgresSettings settings) throws SQLException, IOException {
        String database = "The database " + settings;
        require(
                session.holds("current_setting('server_version_num')::int >= " + OLDEST_SERVER),
                database + " needs PostgreSQL 13 or later");
        require(session.holds("current_setting('server_encoding') = 'UTF8'"), database + " needs the encoding UTF8");
        require(session.holds("current_setting('transaction_read_only') = 'off'"), database + " is read-only");
        if (session.holds("to_regclass('tagwell.store') is null")) {
            require(
                    session.holds("coalesce(has_schema_privilege(to_regnamespace('tagwell'), 'create'),"
                            + " has_database_privilege(current_database(), 'create'))"),
                    database + " does not let " + settings.address().username()
                            + " create tables. Grant CREATE on it, or make a schema tagwell that this user owns");
            require(
                    !session.holds("exists (select from pg_class where relnamespace = to_regnamespace('tagwell'))"),
                    database + " has a schema tagwell with tables that are not history's");
            return Optional.empty();
        }
        List<Integer> formats = session.list(row -> row.getInt(1), "select format from tagwell.store");
        require(
                formats.stream().allMatch(format -> format == FORMAT),
                database + " was written by a newer version of Tagwell");
        // A restore makes the indexes after it has loaded the rows.
        require(
                session.holds("to_regclass('tagwell.store_has_one_row') is not null"),
                database + " lacks its indexes, as it does while a dump is being restored");
        require(
                session.holds("has_table_privilege('tagwell.store', 'update')"),
                database + " does not let " + settings.address().username() + " write its tables");
        return Optional.of(Ledger.read(session));
    }

    /** Makes the tables unless they are there. Whoever does the same waits for this transaction. */
    static void create(Session session, PostgresSettings settings) throws SQLException, IOException {
        session.execute("select pg_advisory_xact_lock(hashtext('tagwell.store'))");
        if (inspect(session, settings).isEmpty()) {
            if (session.holds("to_regnamespace('tagwell') is null")) {
                session.execute("create schema tagwell");
            }
            session.execute(TABLES);
        }
    }

    private static void require(boolean condition, String otherwise) throws IOException {
        if (!condition) {
            throw new IOException(otherwise);
        }
    }
}
