package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sql.fixture.DatabaseServer;
import io.tagwell.plugin.sql.fixture.Postgres;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestAuthority;
import java.nio.file.Files;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresTest extends SqlContract {
    private static final RowContent ROW = Cases.sample("a", 1, "x", Value.of(1));

    PostgresTest() {
        super(Vendor.POSTGRESQL);
    }

    private Link link(List<Object> own, String key, String value) throws Exception {
        return new Link(target.factory, target.config(own, "Mode", "Topic", "TopicFilter", "#", key, value));
    }

    private void check(String connectionString) throws Exception {
        String config = target.config(
                List.of("ConnectionString", connectionString, "ExactlyOnce", true),
                "Mode",
                "Topic",
                "TopicFilter",
                "#",
                "Table",
                "samples");
        target.factory.check(Setups.destination(target.factory, config), new RecordingDestinationContext());
    }

    private static String ado(Postgres server) {
        return "Host=127.0.0.1;Port=%d;Database=postgres;Username=%s;Password='%s';"
                .formatted(server.port(), DatabaseServer.USER, DatabaseServer.PASSWORD);
    }

    @Test
    void theCheckMakesNoTableAndNamesWhatIsWrong() throws Exception {
        check(target.url);
        assertThat(target.rows("SELECT COUNT(*) FROM pg_tables WHERE schemaname = 'public'"))
                .containsExactly("0");
        String ado = ado(Target.postgres());
        check(ado);
        assertThatThrownBy(() -> check(ado + "Password=wrong"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("password");
        assertThatThrownBy(() -> check(ado + "Database=nowhere"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("nowhere");
        assertThatThrownBy(() -> check(ado + "SSL Mode=Require"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("SSL");
        assertThatThrownBy(() -> check(target.url + "&sslMode=require")).hasMessageContaining("SSL");
        assertThatThrownBy(() -> check(target.url.replace("?", "?sslmod=require&")))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("sslmod");
    }

    @Test
    void tlsVerifiesAsMuchAsTheStringAsks() throws Exception {
        TestAuthority authority = new TestAuthority();
        TestAuthority.Issued issued = authority.issue("db.example.com");
        String trusted = "Root Certificate=" + Files.writeString(folder.resolve("ca.pem"), authority.certificate());
        try (Postgres server = Postgres.start()) {
            server.execute(
                    "postgres",
                    "ALTER SYSTEM SET ssl = on",
                    "ALTER SYSTEM SET ssl_cert_file = '" + server.write("cert", issued.certificate()) + "'",
                    "ALTER SYSTEM SET ssl_key_file = '" + server.write("key", issued.key()) + "'");
            server.restart();
            check(ado(server) + "SSL Mode=Require");
            check(ado(server) + "SSL Mode=VerifyCA;" + trusted);
            assertThatThrownBy(() -> check(ado(server) + "SSL Mode=VerifyCA"))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("not trusted");
            assertThatThrownBy(() -> check(ado(server) + "SSL Mode=VerifyFull;" + trusted))
                    .hasMessageContaining("hostname");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"disk_full", "read_only_sql_transaction", "internal_error"})
    void rowsWaitWhileTheDatabaseCannotWrite(String condition) throws Exception {
        target.execute(
                "CREATE FUNCTION fail() RETURNS int LANGUAGE plpgsql AS $$ BEGIN RAISE " + condition + "; END $$");
        try (Link link = link(List.of(), "Sql", "SELECT fail() FROM {{source}}")) {
            assertThatThrownBy(() -> link.write(ROW, ROW)).isInstanceOf(UnavailableException.class);
        }
    }

    @Test
    void aConstraintThatWaitsForTheCommitStillNamesItsRow() throws Exception {
        target.execute("CREATE TABLE once (n float8 UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        try (Link link = link(
                List.of(), "Sql", "INSERT INTO once SELECT Number FROM {{source}} WHERE '{\"x\":1}'::jsonb ? Field")) {
            assertThat(link.rejected(ROW, ROW, Cases.sample("a", 2, "x", Value.of(2))))
                    .containsExactly(1);
        }
        assertThat(target.rows("SELECT n FROM once ORDER BY n")).containsExactly("1", "2");
    }

    @Test
    void aKeyThatInstancesShareIsAppliedInOrder() throws Exception {
        target.execute("CREATE TABLE latest (field text PRIMARY KEY, n float8)");
        try (Link link = link(
                List.of(),
                "Sql",
                "INSERT INTO latest SELECT Field, Number FROM {{source}} ON CONFLICT (field) DO UPDATE SET n = excluded.n")) {
            link.land(ROW, Cases.sample("b", 2, "x", Value.of(2)), Cases.sample("c", 3, "x", Value.of(3)));
        }
        assertThat(target.rows("SELECT * FROM latest")).containsExactly("x|3");
    }

    @Test
    void closingDoesNotWaitForAStatement() throws Exception {
        Link link = link(List.of("CommandTimeout", "1h"), "Sql", "SELECT pg_sleep(3600) FROM {{source}}");
        CompletableFuture<WriteResult> write =
                link.destination.write(link.lane.batch(ROW)).toCompletableFuture();
        link.close();
        assertThat(write).isCompletedExceptionally();
    }

    @Test
    void aLongSearchForBadRowsReportsWhatItHasFound() throws Exception {
        target.execute("CREATE TABLE never (n float8 CHECK (n < 0))");
        try (Link link = link(
                List.of("CommandTimeout", "1s"),
                "Sql",
                "SELECT pg_sleep(0.1); INSERT INTO never SELECT Number FROM {{source}}")) {
            WriteResult result = link.write(Collections.nCopies(32, ROW).toArray(RowContent[]::new));
            assertThat(result.othersLanded()).isFalse();
            assertThat(result.rejections()).hasSizeBetween(1, 31);
        }
    }
}
