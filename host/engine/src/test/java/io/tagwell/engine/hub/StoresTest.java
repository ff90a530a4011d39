package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.config.HistorianSettings;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.Point;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** History in a real database, and its moves between stores. */
class StoresTest extends WithDatabase {
    private int id(String topic) throws IOException {
        return rig.engine.series().topic(topic).find("n").id();
    }

    private List<Point> chart(String topic) throws IOException {
        return rig.engine.trends().chart(id(topic), Long.MIN_VALUE, Long.MAX_VALUE, 1000);
    }

    @Test
    void movesThereAndBackUnderIngestWithEveryVersionAndExpiredSummary() throws Exception {
        rig.retention = Map.of("old", Duration.ofDays(1));
        rig.start();
        for (int hour = 0; hour < 50; hour++) {
            rig.publish("old", "{\"ts\":" + (1_700_000_000 + hour * 3600) + ",\"n\":" + hour + "}");
        }
        rig.engine.seal();
        eventually(() -> rig.history("old", "n", true).isEmpty());
        List<Point> expired = chart("old");
        assertThat(expired).isNotEmpty();
        publishVersions(0, 1);
        AtomicBoolean stop = new AtomicBoolean();
        CompletableFuture<Integer> published = CompletableFuture.supplyAsync(() -> {
            int count = 1;
            try {
                while (!stop.get()) {
                    publishVersions(count, count + 10);
                    count += 10;
                    assertVersions(count);
                }
            } catch (IOException e) {
                throw new AssertionError(e);
            }
            return count;
        });

        // The last two have an older copy already.
        for (HistorianSettings next : List.of(in(database), in(server.newDatabase()), EMBEDDED, in(database))) {
            switchTo(next);
            assertThat(chart("old")).isEqualTo(expired);
        }
        stop.set(true);
        int count = published.get();
        rig.cutPower();
        assertVersions(count);
        assertThat(status().copy().state()).isEqualTo("Done");
    }

    @Test
    void aCopyGoesOnWhereAPowerCutLeftIt() throws Exception {
        rig.start();
        publishVersions(0, 5);
        rig.publish("long", "{\"n\":-1}");
        int series = id("long");
        int count = 60_000;
        try (HistoryImport old = rig.engine.historian().beginImport()) {
            for (int n = 0; n < count; n++) {
                old.add(series, 1_600_000_000_000_000L + n, Value.of((long) n), Quality.GOOD);
            }
            old.commit();
        }
        // The oldest samples have no other versions, so this lets only their steps through.
        makeEmptyTables();
        server.execute(database, "alter table tagwell.superseded add constraint jam check (false)");
        want(in(database));
        awaitCopy("Failed");
        assertThat(status().copy().done()).isEqualTo(count);
        assertThat(status().copy().total()).isEqualTo(count + 6);
        assertThat(status().type()).isEqualTo("Embedded");
        assertThatThrownBy(() -> rig.engine.historian().beginImport()).hasMessageContaining("being copied");
        rig.publish("long", "{\"ts\":1500000000,\"n\":-2}");
        rig.engine.seal();

        rig.cutPower();
        assertThat(status().copy().done()).isEqualTo(count);
        publishVersions(5, 9);
        server.execute(database, "alter table tagwell.superseded drop constraint jam");
        awaitCopy("Done");
        assertVersions(9);
        assertThat(rig.history("long", "n", true)).hasSize(count + 2).startsWith("-2", "0", "1");
    }

    @Test
    void aSwitchThatFailsChangesNothing() throws Exception {
        rig.start();
        publishVersions(0, 3);
        want(in(database, "wrong"));
        awaitCopy("Failed");
        assertThat(status().copy().error()).contains("password authentication failed");
        assertThat(status().type()).isEqualTo("Embedded");
        rig.engine.historian().beginImport().close();
        rig.restart();
        assertVersions(3);
        want(EMBEDDED);
        assertThat(status().copy()).isNull();

        switchTo(in(database));
        want(in(database, "wrong"));
        awaitCopy("Failed");
        assertVersions(3);
    }

    @Test
    void theJournalHoldsWhatADatabaseThatIsDownOrSetBackLacks() throws Exception {
        startInDatabase();
        publishVersions(0, 4);
        rig.engine.seal();
        server.saveAs("early");
        awaitFault(false);
        publishVersions(4, 9);
        eventually(() -> rig.engine.historian().stats().sealedSamples() == 9);

        server.stop();
        try {
            publishVersions(9, 600);
            assertThatThrownBy(() -> assertVersions(600)).hasMessageContaining("is not available");
            rig.cutPower();
            publishVersions(600, 700);
            assertThatThrownBy(() -> assertVersions(700)).hasMessageContaining("is not available");
            assertThat(rig.engine.defect()).isEmpty();
        } finally {
            server.resume();
        }
        awaitFault(false);
        assertVersions(700);

        server.setBackTo("early");
        server.resume();
        eventually(() -> rig.events.stream().anyMatch(event -> event.contains("so nothing is lost")));
        awaitFault(false);
        assertVersions(700);
        assertThat(warnings()).isEmpty();
    }

    private List<String> warnings() throws IOException {
        return rig.engine.trends().warnings(id("stuck"), Long.MIN_VALUE, Long.MAX_VALUE);
    }

    @Test
    void readsSaySoWhenTheDatabaseHasLostWhatTheJournalLetGo() throws Exception {
        startInDatabase();
        publishVersions(0, 4);
        rig.engine.seal();
        server.execute(database, "drop schema tagwell cascade");
        eventually(() -> rig.events.stream().anyMatch(event -> event.contains("may be missing")));
        rig.restart();
        assertVersions(4);
        assertThat(warnings()).singleElement().asString().contains("was set back");
    }

    @Test
    void aCopyOfTheHomeIsRefusedUntilTheDatabaseIsHandedOverAndMixesNoSeries() throws Exception {
        startInDatabase();
        publishVersions(0, 2);
        rig.engine.seal();
        try (Rig copy = new Rig(2)) {
            copy.historian = rig.historian;
            rig.engine.close();
            for (String store : List.of("journal", "state", "series")) {
                copy.disk.createDirectories(Path.of("/data", store));
                for (Path file : rig.disk.list(Path.of("/data", store))) {
                    copy.disk.replace(file, rig.disk.content(file));
                }
            }
            rig.start();
            rig.publish("original", "{\"n\":1}");
            rig.engine.seal();

            copy.start();
            copy.publish("copy", "{\"n\":2}");
            assertThatThrownBy(() -> copy.history("copy", "n", true)).hasMessageContaining("a copy of this hub");
            assertThat(rig.history("original", "n", true)).containsExactly("1");

            rig.engine.close();
            server.execute(database, "update tagwell.store set hub = null");
            eventually(() -> copy.engine.historian().fault().isEmpty());
            rig.start();
            copy.publish("original", "{\"n\":3}");
            assertThat(copy.history("copy", "n", true)).containsExactly("2");
            assertThat(copy.history("original", "n", true)).containsExactly("1", "3");
            assertThatThrownBy(() -> assertVersions(2)).hasMessageContaining("a copy of this hub");
        }
    }

    @Test
    void aDatabaseThatIsGoneCanBeFoundAtANewAddressOrLeftBehind() throws Exception {
        rig.historian = in("misspelt");
        rig.start();
        publishVersions(0, 2);
        awaitFault(true);
        want(in(database));
        awaitFault(false);
        assertVersions(2);
        rig.engine.seal();

        rename(database, database + "_new");
        publishVersions(2, 4);
        want(in(database + "_new"));
        eventually(() -> status().database().endsWith("_new"));
        assertVersions(4);
        assertThat(status().copy()).isNull();
        rig.engine.seal();

        rename(database + "_new", database + "_gone");
        rig.publish("since", "{\"n\":7}");
        want(EMBEDDED);
        awaitCopy("Failed");
        assertThat(rig.engine.stores().skipCopy()).isTrue();
        awaitCopy("Done");
        assertThat(rig.history("since", "n", true)).containsExactly("7");
        assertThat(rig.engine.stores().skipCopy()).isFalse();
    }

    private static void rename(String from, String to) throws Exception {
        server.execute(
                "postgres",
                "alter database " + from + " allow_connections false",
                "select pg_terminate_backend(pid) from pg_stat_activity where datname = '" + from + "'",
                "alter database " + from + " rename to " + to,
                "alter database " + to + " allow_connections true");
    }
}
