package io.tagwell.plugin.sql.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.TestType;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The operator's own SQL. */
abstract class StatementCases extends Cases {
    private static final String FILLERS =
            "CREATE TABLE fillers (uri varchar(50) PRIMARY KEY, speed double precision, recipe varchar(8))";

    /** As the reference writes it, with no INTO and no semicolon, where the database has MERGE. */
    private String upsert() {
        return target().vendor == Vendor.MYSQL ? """
                  INSERT INTO fillers SELECT s.InstanceUri, s.Speed, s.Recipe FROM {{source}} s
                  ON DUPLICATE KEY UPDATE speed = COALESCE(s.Speed, fillers.speed), recipe = COALESCE(s.Recipe, fillers.recipe)""" : """
                  MERGE fillers AS t USING {{source}} AS s ON t.uri = s.InstanceUri
                  WHEN MATCHED THEN UPDATE SET speed = COALESCE(s.Speed, t.speed), -- only if present?
                    recipe = COALESCE(s.Recipe, t.recipe)
                  WHEN NOT MATCHED THEN INSERT (uri, speed, recipe) VALUES (s.InstanceUri, s.Speed, s.Recipe) -- the end""";
    }

    @Test
    void rowsOfOneInstanceInOneBatchAllApplyInOrder() throws Exception {
        target().execute(FILLERS);
        try (Link link = typed(FILLER, "Sql", upsert())) {
            link.land(
                    delta(link, "a", 1, "speed", Value.of(1.5)),
                    delta(link, "b", 1, "speed", Value.of(7.0)),
                    delta(link, "a", 2, "recipe", Value.of("x'); --\\")),
                    delta(link, "a", 3, "speed", Value.of(2.5)));
        }
        assertThat(rows("SELECT * FROM fillers ORDER BY uri")).containsExactly("a|2.5|x'); --\\", "b|7|null");
    }

    @Test
    void aTopicsMappedFieldsMayBeAbsentOrChangeType() throws Exception {
        target().execute(FILLERS);
        try (Link link = topics("Sql", upsert(), "SourceColumns", Map.of("Speed", "motor.rpm", "Recipe", "recipe"))) {
            link.land(sample("a", 1, "motor.rpm", Value.of(6)));
            link.land(sample("b", 1, "recipe", Value.of("lime")));
            assertThat(link.rejected(
                            sample("c", 2, "motor.rpm", Value.of(6)),
                            sample("d", 2, "motor.rpm", Value.of("n/a")),
                            sample("b", 2, "motor.rpm", Value.of(6.4))))
                    .containsExactly(1);
        }
        assertThat(rows("SELECT * FROM fillers ORDER BY uri")).containsExactly("a|6|null", "b|6.4|lime", "c|6|null");
    }

    @Test
    void badRowsAreSetAsideAndNothingIsCut() throws Exception {
        target().execute(FILLERS);
        boolean storesNul = target().vendor != Vendor.POSTGRESQL;
        try (Link link =
                typed(FILLER, "Sql", "INSERT INTO fillers (uri, recipe) SELECT InstanceUri, Recipe FROM {{source}}")) {
            RowContent[] rows = Stream.of("one", "far too long", "n\0l", "four", "five", "\ud800")
                    .map(text -> delta(link, "i" + text.hashCode(), 1, "recipe", Value.of(text)))
                    .toArray(RowContent[]::new);
            assertThat(link.rejected(rows)).isEqualTo(storesNul ? List.of(1, 5) : List.of(1, 2, 5));
        }
        assertThat(rows("SELECT recipe FROM fillers"))
                .containsExactlyInAnyOrderElementsOf(
                        storesNul ? List.of("one", "n\0l", "four", "five") : List.of("one", "four", "five"));
    }

    @Test
    void severalStatementsAreAllOrNothing() throws Exception {
        target().execute(FILLERS, "CREATE TABLE seen (uri varchar(50))");
        String first = "INSERT INTO seen SELECT InstanceUri FROM {{source}} WHERE InstanceUri <> '{{source}}?'; ";
        try (Link link = typed(
                FILLER,
                "Sql",
                first + "INSERT INTO fillers (uri, recipe) SELECT s.InstanceUri, s.Recipe FROM {{ source }} s;")) {
            assertThat(link.rejected(
                            delta(link, "a", 1, "recipe", Value.of("far too long")),
                            delta(link, "b", 1, "recipe", Value.of("lime"))))
                    .containsExactly(0);
        }
        assertThat(rows("SELECT * FROM seen")).containsExactly("b");
        assertThat(rows("SELECT uri FROM fillers")).containsExactly("b");
    }

    @Test
    void aMissingTableOrColumnIsTheSetUpsFault() throws Exception {
        try (Link link = typed(FILLER, "Sql", upsert())) {
            assertThatThrownBy(() -> link.write(delta(link, "a", 1, "speed", Value.of(1.0))))
                    .isInstanceOf(SetupException.class)
                    .hasMessageMatching("(?is).*fillers.*");
        }
        target().execute("CREATE TABLE fillers (uri varchar(50))");
        try (Link link = typed(FILLER, "Sql", "INSERT INTO fillers SELECT s.Sped FROM {{source}} s")) {
            assertThatThrownBy(() -> link.write(delta(link, "a", 1, "speed", Value.of(1.0))))
                    .isInstanceOf(SetupException.class)
                    .hasMessageMatching("(?is).*sped.*");
        }
    }

    @Test
    void lateRowsDoNotReachAnUnguardedUpdateUntilTheOperatorSays() throws Exception {
        target().execute(FILLERS);
        try (Link link = typed(FILLER, "Sql", upsert())) {
            WriteResult result = link.write(
                    delta(link, "a", 5, "speed", Value.of(5.0)),
                    delta(link, "a", 1, "speed", Value.of(1.0)).asHistorical());
            assertThat(result.rejections())
                    .singleElement()
                    .satisfies(late -> assertThat(late.reason()).contains("LateRows"));
        }
        try (Link link = typed(FILLER, "Sql", upsert(), "LateRows", "Skip")) {
            link.land(delta(link, "a", 2, "speed", Value.of(2.0)).asHistorical());
        }
        assertThat(rows("SELECT speed FROM fillers")).containsExactly("5");
        try (Link link = typed(FILLER, "Sql", upsert(), "LateRows", "Send")) {
            link.land(delta(link, "a", 3, "speed", Value.of(3.0)).asHistorical());
        }
        assertThat(rows("SELECT speed FROM fillers")).containsExactly("3");
    }

    @Test
    void aStatementThatReadsIsHistoricalGetsLateRows() throws Exception {
        target().execute("CREATE TABLE seen (late int, n double precision)");
        String sql =
                "DELETE FROM seen WHERE n < 0; INSERT INTO seen SELECT CASE WHEN s.IsHistorical = %s THEN 1 ELSE 0 END, s.Number FROM {{source}} s";
        try (Link link = topics("Sql", sql.formatted(target().vendor == Vendor.SQL_SERVER ? "1" : "TRUE"))) {
            link.land(
                    sample("a", 5, "x", Value.of(5)),
                    sample("a", 1, "x", Value.of(1)).asHistorical());
        }
        assertThat(rows("SELECT * FROM seen ORDER BY n")).containsExactly("1|1", "0|5");
    }

    @Test
    void sourceColumnsAreFoundWithQuotesOrWithout() throws Exception {
        Vendor vendor = target().vendor;
        target().execute("CREATE TABLE kept (" + vendor.quote("TargetSpeed")
                + " double precision, other double precision)");
        String sql =
                "INSERT INTO kept (%1$s, other) SELECT s.%1$s, s.TargetSpeed + COALESCE(s.Gone, 1) FROM {{source}} s"
                        .formatted(vendor.quote("TargetSpeed"));
        try (Link link = typed(
                FILLER,
                "Sql",
                sql,
                "SourceColumns",
                Map.of("TargetSpeed", "urn:demo:speed", "Gone", "urn:demo:sped"))) {
            link.land(delta(link, "a", 1, "speed", Value.of(1.5)));
            assertThat(link.context.events())
                    .singleElement()
                    .satisfies(event -> assertThat(event.message()).contains("urn:demo:sped"));
        }
        assertThat(rows("SELECT * FROM kept")).containsExactly("1.5|2.5");
    }

    @Test
    void aDescriptionIsALineForEachLeaf() throws Exception {
        target().execute("CREATE TABLE leaves (uri varchar(50), g bigint, name varchar(50), xsd varchar(20))");
        String sql = "DELETE FROM leaves WHERE uri IN (SELECT TypeUri FROM {{source}});"
                + " INSERT INTO leaves SELECT TypeUri, Generation, ColumnName, DataType FROM {{source}}";
        TestType grown = FILLER.with("urn:demo:pressure", List.of("Value"), DataType.FLOAT);
        try (Link link = new Link(
                target().factory,
                config(List.of(), List.of("Mode", "TypeDescription", "TypeUri", "urn:demo:Filler"), "Sql", sql))) {
            link.land(FILLER.description(1), grown.description(2));
            assertThat(rows("SELECT g, name, xsd FROM leaves ORDER BY name"))
                    .containsExactly(
                            "2|urn:demo:pressure.Value|xsd:float",
                            "2|urn:demo:recipe|xsd:string",
                            "2|urn:demo:speed|xsd:double");
            link.land(grown.tombstone(3));
        }
        assertThat(rows("SELECT * FROM leaves")).containsExactly("urn:demo:Filler|3||null");
    }

    @Test
    void aStatementThatWaitsTooLongFailsAndRejectsNothing() throws Exception {
        target().execute(FILLERS, "INSERT INTO fillers (uri) VALUES ('a')");
        String config = config(
                List.of("CommandTimeout", "00:00:01"),
                List.of("Mode", "Type", "TypeUri", "urn:demo:Filler"),
                "Sql",
                upsert());
        try (Link link = new Link(target().factory, config, FILLER);
                Connection other = io.tagwell.plugin.sql.fixture.DatabaseServer.connectTo(target().url);
                Statement statement = other.createStatement()) {
            other.setAutoCommit(false);
            statement.execute("UPDATE fillers SET speed = 1");
            assertThatThrownBy(() -> link.write(delta(link, "a", 1, "speed", Value.of(2.0))))
                    .isInstanceOf(UnavailableException.class);
        }
    }

    /** As when a commit takes effect only after its connection was given up, and the position read again. */
    @Test
    void aBatchIsNotWrittenFromAPositionThatHasMoved() throws Exception {
        String config =
                config(List.of("ExactlyOnce", true), List.of("Mode", "Topic", "TopicFilter", "#"), "Table", "samples");
        try (Link lost = new Link(target().factory, config)) {
            for (int second = 1; second <= 2; second++) {
                try (Link next = new Link(target().factory, config)) {
                    Batch batch = lost.lane.batch(sample("a", second, "x", Value.of(second)));
                    next.destination.committed(batch.lane());
                    lost.write(batch);
                    assertThatThrownBy(() -> next.write(batch)).isInstanceOf(UnavailableException.class);
                }
            }
            assertThat(rows("SELECT Number FROM samples ORDER BY Number")).containsExactly("1", "2");
            target().execute("UPDATE tagwell_positions SET format_version = 2");
            assertThatThrownBy(() -> lost.destination.committed(lost.lane.lane()))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("newer version");
        }
    }
}
