package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.engine.config.HistorianSettings;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.transfer.Export;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.disk.Snapshot;
import io.tagwell.store.history.SampleCursor;
import io.tagwell.store.history.postgres.PostgresSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Imports, exports, backups and restores while history is in a database, or on its way there. */
class DatabaseTransferTest extends WithDatabase {
    private static final String TIME = "2023-11-14T22:13:20Z";

    private long load(String topic, String csv) throws IOException {
        return TransferTest.load(rig, topic, csv).added();
    }

    @Test
    void aLargeImportAndItsWideExportGoOnBesideASlowPage() throws Exception {
        startInDatabase();
        publishVersions(0, 1);
        String csv = IntStream.range(0, 3000)
                .mapToObj(row -> Instant.parse(TIME).plusSeconds(100L * row) + "," + row + ",x" + row + "\r\n")
                .collect(Collectors.joining("", "time,a,b\r\n", ""));
        int[] stuck = {rig.engine.series().topic("stuck").find("n").id()};
        try (SampleCursor slow = rig.engine.historian().read(stuck, Long.MIN_VALUE, Long.MAX_VALUE, false)) {
            assertThat(load("oven", csv)).isEqualTo(6000);
            assertThat(load("oven", csv)).isZero();
            assertThat(TransferTest.wideCsv(rig, "oven")).isEqualTo(csv);
            assertThat(slow.next()).isTrue();
        }
    }

    @Test
    void clientsThatStopReadingTheirExportsHoldUpOnlyOtherExports() throws Exception {
        startInDatabase();
        publishVersions(0, 2);
        Series series = rig.engine.series().topic("stuck").find("n");
        Export export = new Export(rig.engine.historian(), List.of(series), Long.MIN_VALUE, Long.MAX_VALUE);
        CompletableFuture<Void> readOn = new CompletableFuture<>();
        List<FutureTask<String>> tables = new ArrayList<>();
        try {
            while (tables.size() < PostgresSettings.MIN_CONNECTIONS) {
                FutureTask<String> table = new FutureTask<>(() -> readSlowly(export, readOn));
                Thread client = new Thread(table);
                tables.add(table);
                client.start();
                eventually(() -> readOn.getNumberOfDependents() == tables.size() || isQueued(client));
            }
            assertVersions(2);
            assertThat(rig.engine.trends().chart(series.id(), Long.MIN_VALUE, Long.MAX_VALUE, 10))
                    .isNotEmpty();
            assertThat(load("oven", "time,n\n" + TIME + ",7")).isOne();
            assertThat(BackupTest.take(rig, Snapshot.Meanwhile.NOTHING).notes()).isEmpty();
        } finally {
            readOn.complete(null);
        }
        for (FutureTask<String> table : tables) {
            assertThat(table.get(30, TimeUnit.SECONDS)).hasLineCount(3);
        }
    }

    private static boolean isQueued(Thread client) {
        return Arrays.stream(client.getStackTrace())
                .anyMatch(frame -> frame.getClassName().equals(Semaphore.class.getName()));
    }

    private static String readSlowly(Export export, CompletableFuture<Void> readOn) throws IOException {
        ByteArrayOutputStream table = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] bytes, int offset, int length) {
                readOn.join();
                super.write(bytes, offset, length);
            }
        };
        export.writeLong(Export.Format.CSV, true, table);
        return table.toString(UTF_8);
    }

    @Test
    void aBackupHoldsTheTablesOfADatabaseThatTakesNoWrites() throws Exception {
        startInDatabase();
        load("imported", "time,n\n" + TIME + ",7");
        publishVersions(0, 3);
        rig.engine.seal();
        server.execute(database, "alter table tagwell.superseded add constraint jam check (false) not valid");
        publishVersions(3, 6);
        awaitFault(true);
        Backup backup = BackupTest.take(rig, Snapshot.Meanwhile.NOTHING);
        assertThat(backup.notes()).isEmpty();

        restoreAs(backup, in(server.newDatabase()));
        eventually(() -> status().server() != null);
        assertVersions(6);
        assertThat(rig.history("imported", "n", true)).containsExactly("7");
        assertThat(rig.engine.series().topic("imported").hasValue()).isTrue();
    }

    @Test
    void aBackupDuringASwitchHoldsAllOfHistoryAndAnImportThenLeavesNoName() throws Exception {
        rig.start();
        load("imported", "time,n\n" + TIME + ",7");
        publishVersions(0, 3);
        makeEmptyTables();
        server.execute(database, "alter table tagwell.superseded add constraint jam check (false)");
        want(in(database));
        awaitCopy("Failed");
        assertThatThrownBy(() -> load("refused", "time,n\n" + TIME + ",1")).hasMessageContaining("being copied");
        assertThat(rig.engine.series().topic("refused")).isNull();
        publishVersions(3, 6);

        restoreAs(BackupTest.take(rig, Snapshot.Meanwhile.NOTHING), in(database));
        awaitCopy("Failed");
        assertThat(status().copy().error()).contains("a copy of this hub");
        assertVersions(6);
        switchTo(in(server.newDatabase()));
        assertVersions(6);
        assertThat(rig.history("imported", "n", true)).containsExactly("7");
    }

    @Test
    void aRestoredHubFeedsTheOriginalsDatabaseNothingAgain() throws Exception {
        startInDatabase();
        publishVersions(0, 2);
        rig.engine.seal();
        publishVersions(2, 6);
        rig.publish("corrected", "{\"ts\":\"" + TIME + "\",\"n\":1}");
        Backup backup = BackupTest.take(rig, Snapshot.Meanwhile.NOTHING);
        load("corrected", "time,n\n" + TIME + ",2");
        publishVersions(6, 8);
        rig.engine.seal();

        restoreAs(backup, in(database));
        awaitFault(true);
        rig.engine.resume(rig::config);
        rig.restart();
        server.execute(database, "update tagwell.store set hub = null");
        eventually(() -> status().server() != null);
        publishVersions(8, 10);
        assertThat(rig.history("corrected", "n", true)).containsExactly("1", "2");
        assertVersions(10);
        rig.cutPower();
        assertVersions(10);
    }

    private void restoreAs(Backup backup, HistorianSettings settings) throws IOException {
        SimulatedDisk restored = BackupTest.restore(backup).disk;
        rig.engine.close();
        rig.disk = restored;
        rig.historian = settings;
        rig.start();
    }

    @Test
    void aBackupWhileTheDatabaseIsDownHoldsWhatThatLacksAndSaysSo() throws Exception {
        startInDatabase();
        rig.publishNumbers("t", 0, 4);
        rig.engine.seal();
        Backup backup;
        server.stop();
        try {
            rig.publishNumbers("t", 4, 20);
            backup = BackupTest.take(rig, Snapshot.Meanwhile.NOTHING);
        } finally {
            server.resume();
        }
        assertThat(backup.manifest("hub", "data/history").lacksHistory()).isTrue();
        assertThat(backup.notes()).singleElement().asString().contains(database, "needs a backup of its own");
        // The original goes on, so the database ends up ahead of the backup.
        awaitFault(false);
        rig.publishNumbers("t", 20, 22);
        rig.engine.seal();
        rig.engine.close();
        server.execute(database, "update tagwell.store set hub = null");

        try (Rig restored = BackupTest.restore(backup)) {
            restored.historian = in(database);
            restored.start();
            eventually(() -> restored.engine.historian().fault().isEmpty());
            restored.publishNumbers("t", 22, 23);
            assertThat(restored.history("t", "n", true))
                    .isEqualTo(
                            IntStream.range(0, 23).mapToObj(Integer::toString).toList());
        }
        rig.start();
    }

    @Test
    void aHubRestoredDuringTheOutageGivesTheDatabaseWhatItLacks() throws Exception {
        startInDatabase();
        publishVersions(0, 4);
        rig.engine.seal();
        server.stop();
        try {
            publishVersions(4, 20);
            Backup backup = BackupTest.take(rig, Snapshot.Meanwhile.NOTHING);
            rig.engine.close();
            rig.disk = BackupTest.restore(backup).disk;
        } finally {
            server.resume();
        }
        server.execute(database, "update tagwell.store set hub = null");
        rig.start();
        awaitFault(false);
        assertVersions(20);
    }
}
