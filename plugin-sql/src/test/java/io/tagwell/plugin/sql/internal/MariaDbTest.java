package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sql.fixture.DatabaseServer;
import io.tagwell.plugin.sql.fixture.MariaDb;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.TestAuthority;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MariaDbTest extends SqlContract {
    MariaDbTest() {
        super(Vendor.MYSQL);
    }

    private Link link(String connectionString, String key, String value) throws Exception {
        return new Link(
                target.factory,
                target.config(
                        List.of("ConnectionString", connectionString),
                        "Mode",
                        "Topic",
                        "TopicFilter",
                        "#",
                        key,
                        value));
    }

    private void connect(String connectionString) throws Exception {
        link(connectionString, "Table", "samples").close();
    }

    private static String ado(MariaDb server) {
        return "Server=127.0.0.1;Port=%d;Database=mysql;User ID=%s;Pwd=%s;"
                .formatted(server.port(), DatabaseServer.USER, DatabaseServer.PASSWORD);
    }

    @Test
    void aServerWithoutTlsIsUsedOnlyWhereTheStringAllows() throws Exception {
        String ado = ado(Target.mariaDb());
        String url = target.url.replace("&sslMode=disable", "");
        connect(ado);
        connect(url.replace("mariadb", "mysql") + "&serverTimezone=UTC");
        for (String demanding :
                List.of(ado + "SslMode=Required", url + "&useSSL=true", url + "&sslMode=VERIFY_IDENTITY")) {
            assertThatThrownBy(() -> connect(demanding))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("SslMode=Disabled");
        }
        assertThatThrownBy(() -> connect(ado + "Pwd=wrong"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("Access denied");
    }

    @Test
    void tlsVerifiesAsMuchAsTheStringAsks() throws Exception {
        TestAuthority authority = new TestAuthority();
        TestAuthority.Issued issued = authority.issue("db.example.com");
        String trusted = "SslCa=" + Files.writeString(folder.resolve("ca.pem"), authority.certificate());
        MariaDb plain = Target.mariaDb();
        try (MariaDb server = MariaDb.start(
                "--ssl-cert=" + plain.write("cert", issued.certificate()),
                "--ssl-key=" + plain.write("key", issued.key()))) {
            server.execute("mysql", "ALTER USER CURRENT_USER REQUIRE SSL");
            connect(ado(server));
            connect(ado(server) + "SslMode=VerifyCA;" + trusted);
            assertThatThrownBy(() -> connect(ado(server) + "SslMode=VerifyCA"))
                    .hasMessageMatching("(?is).*certificate.*");
            assertThatThrownBy(() -> connect(ado(server) + "SslMode=VerifyFull;" + trusted))
                    .hasMessageContaining("127.0.0.1");
        }
    }

    @Test
    void insertIgnoreSkipsRepeatsButCutsNothing() throws Exception {
        target.execute("CREATE TABLE once (topic varchar(3) COLLATE utf8mb4_unicode_ci PRIMARY KEY, n decimal(5,1))");
        String sql =
                "INSERT IGNORE INTO once SELECT Topic, Number FROM {{source}} s WHERE NOT EXISTS (SELECT 1 FROM once o WHERE o.topic = s.Topic AND n < 0)";
        try (Link link = link(target.url, "Sql", sql)) {
            assertThat(link.rejected(
                            Cases.sample("a", 1, "x", Value.of(1.26)),
                            Cases.sample("a", 2, "x", Value.of(2)),
                            Cases.sample("long", 3, "x", Value.of(3))))
                    .containsExactly(2);
        }
        assertThat(target.rows("SELECT * FROM once")).containsExactly("a|1.3");
    }

    @Test
    void aCutIsFoundInAnyStatementAndBehindAnyNumberOfWarnings() throws Exception {
        target.execute("CREATE TABLE once (topic varchar(3) PRIMARY KEY)", "CREATE TABLE every (n double)");
        String sql = """
                SET max_error_count = 2;;
                INSERT IGNORE INTO once SELECT Topic FROM {{source}}; -- the first; of two
                INSERT INTO every SELECT Number FROM {{source}} WHERE Topic <> ';';""";
        try (Link link = link(target.url, "Sql", sql)) {
            assertThat(link.rejected(IntStream.range(0, 8)
                            .mapToObj(at -> Cases.sample(at == 7 ? "long" : "a", at, "x", Value.of(at)))
                            .toArray(RowContent[]::new)))
                    .containsExactly(7);
        }
        assertThat(target.rows("SELECT * FROM once")).containsExactly("a");
        assertThat(target.rows("SELECT COUNT(*), MAX(n) FROM every")).containsExactly("7|6");
    }

    @Test
    void aCompoundStatementRunsWhole() throws Exception {
        target.execute("CREATE TABLE every (n double)");
        String sql =
                "SET @step = 1; IF @step = 1 THEN SET @step = 2; INSERT INTO every SELECT Number + @step FROM {{source}}; END IF;";
        try (Link link = link(target.url, "Sql", sql)) {
            link.land(Cases.sample("a", 1, "x", Value.of(1)));
        }
        assertThat(target.rows("SELECT * FROM every")).containsExactly("3");
    }

    @Test
    void aRowOverThePacketLimitIsRejectedAlone() throws Exception {
        try (Link link = link(target.url, "Table", "samples")) {
            Value large = Value.of("x".repeat(3 << 20));
            assertThat(link.rejected(
                            Cases.sample("a", 1, "x", large),
                            Cases.sample("b", 1, "x", Value.of("\"".repeat(2 << 20))),
                            Cases.sample("c", 1, "x", large)))
                    .containsExactly(1);
        }
        assertThat(target.rows("SELECT Topic, LENGTH(Text) FROM samples")).containsExactly("a|3145728", "c|3145728");
    }

    @Test
    void aTableThatCannotRollBackIsRefused() throws Exception {
        target.execute("CREATE TABLE old (n double) ENGINE = MyISAM", "CREATE TABLE kept (n double)");
        try (Link link =
                link(target.url, "Sql", "INSERT INTO kept VALUES (1); INSERT INTO old SELECT Number FROM {{source}}")) {
            assertThatThrownBy(() -> link.write(Cases.sample("a", 1, "x", Value.of(1))))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("InnoDB");
        }
    }

    @Test
    void rowsWaitWhileTheDatabaseIsReadOnly() throws Exception {
        target.execute("CREATE TABLE kept (n double)");
        try (Link link = link(
                target.url + "&sessionVariables=tx_read_only=1",
                "Sql",
                "INSERT INTO kept SELECT Number FROM {{source}}")) {
            assertThatThrownBy(() -> link.write(Cases.sample("a", 1, "x", Value.of(1))))
                    .isInstanceOf(UnavailableException.class)
                    .hasMessageContaining("READ ONLY");
        }
    }
}
