package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.testkit.Setups;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OperatorSqlTest {
    private static String problems(Object... keys) {
        Map<Object, Object> subscription = Target.pairs(keys);
        subscription.putAll(Map.of("Mode", "Topic", "TopicFilter", "#"));
        Map<String, Object> config =
                Map.of("ConnectionString", "Server=h", "Subscriptions", Map.of("all", subscription));
        return Setups.problems(
                        new SqlDestinationFactory.ForMySql(),
                        new ObjectMapper().valueToTree(config).toString())
                .all()
                .stream()
                .map(problem -> (problem.error() ? "error " : "warning ") + problem.path() + ": " + problem.message())
                .collect(Collectors.joining("\n"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "SQL_SERVER | MERGE dbo.F t USING {{source}} s ON 1=1 -- end | MERGE dbo.F t USING (S) s ON 1=1;",
                "SQL_SERVER | INSERT [a'?] SELECT * FROM {{source}}; | INSERT [a'?] SELECT * FROM (S) AS source ;",
                "POSTGRESQL | WITH s AS {{source}} SELECT $x$ {{source}}? $x$, j ? 'k' | WITH s AS (S) SELECT $x$ {{source}}? $x$, j ?? 'k'",
                "POSTGRESQL | SELECT /* /* ' */ {{source}} */ E'\\'' FROM {{SOURCE}} ON x | SELECT /* /* ' */ {{source}} */ E'\\'' FROM (S) AS source ON x",
                "MYSQL | SELECT 'a\\'{{source}}', `?` FROM {{source}} AS s # ? | SELECT 'a\\'{{source}}', `?` FROM (S) AS s"
            })
    void onlyTheSourceIsFilledIn(Vendor vendor, String written, String run) {
        OperatorSql sql = new OperatorSql(written, vendor);
        assertThat(sql.fault()).isEmpty();
        assertThat(sql.with("(S)")).isEqualToNormalizingWhitespace(run);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "INSERT INTO t SELECT replace(a, 'update', '') FROM {{source}} ON CONFLICT DO NOTHING | false",
                "MERGE INTO t USING {{source}} s ON a WHEN NOT MATCHED THEN INSERT VALUES (1) | false",
                "MERGE INTO t KEY (a) SELECT * FROM {{source}} | true",
                "REPLACE INTO t SELECT * FROM {{source}} | true",
                "INSERT INTO t SELECT * FROM {{source}} ON CONFLICT (a) DO update SET b = 1 | true"
            })
    void knowsWhetherAStatementUpdates(String sql, boolean updates) {
        assertThat(new OperatorSql(sql, Vendor.H2).updates()).isEqualTo(updates);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "INSERT INTO t VALUES (1) -- {{source}} | must read",
                "SELECT ? FROM {{source}} | question mark",
                "SELECT 'x FROM {{source}} | never closed",
                "INSERT INTO t SELECT * FROM {{source}}; COMMIT | one transaction",
                "TRUNCATE t; INSERT INTO t SELECT * FROM {{source}} | one transaction"
            })
    void aStatementThatCannotRunIsAnError(String sql, String cause) {
        assertThat(problems("Sql", sql))
                .startsWith("error Subscriptions:all:Sql")
                .contains(cause);
    }

    @Test
    void columnsThatAreNeverReadOrNeverDeclaredAreWarnedOf() {
        assertThat(problems(
                                "Sql",
                                "INSERT INTO t SELECT s.Heat, s.Anchor, s.Dor, t.x FROM {{source}} s",
                                "SourceColumns",
                                Map.of("heat", "a", "Door", "b"))
                        .lines())
                .containsExactly(
                        "warning Subscriptions:all:SourceColumns:Door: The Sql never reads Door",
                        "warning Subscriptions:all:Sql: The Sql reads Dor, which {{source}} lacks: add it to SourceColumns");
        assertThat(problems("Sql", "INSERT INTO t SELECT * FROM {{source}}", "SourceColumns", Map.of("Heat", "a")))
                .isEmpty();
    }

    @Test
    void keysThatDoNotGoTogetherAreErrors() {
        assertThat(problems()).contains("either Sql");
        assertThat(problems("Table", "t", "Sql", "SELECT 1 FROM {{source}}")).contains("either Sql");
        assertThat(problems("Table", "t; DROP TABLE u")).contains("error Subscriptions:all:Table");
        assertThat(problems("Table", "plant.`Line 1`", "KeyColumns", List.of("topic", "Field")))
                .isEmpty();
        assertThat(problems("Table", "t", "KeyColumns", List.of("Tag"))).contains("Tag is none of [Topic, Field");
        assertThat(problems("Table", "t", "SourceColumns", Map.of("anchor", "a")))
                .contains("of this name already");
    }
}
