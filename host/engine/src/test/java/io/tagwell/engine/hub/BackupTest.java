package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static io.tagwell.engine.hub.Rig.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Position;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.disk.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackupTest {
    private static final long T0 = 1_780_000_000_000L;
    private static final int NUMBERS_PER_TOPIC = 40;

    /** A backup, and how many messages had been acknowledged before it and could have been after it. */
    private record Taken(Backup backup, int atLeast, int atMost) {}

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aBackupUnderLoadIsAnUnbrokenRunInHistoryAndInEveryDestination(long seed) throws Exception {
        Random random = new Random(seed);
        Sink exact = transactional();
        exact.options = DeliveryOptions.DEFAULT.withMaxBatch(1 + random.nextInt(20), 1 << 20);
        Sink down = new Sink();
        down.openFailure = new UnavailableException("down");
        List<Taken> backups = new ArrayList<>();
        AtomicInteger acknowledged = new AtomicInteger();
        AtomicBoolean enough = new AtomicBoolean();
        try (Rig rig = new Rig(seed)) {
            rig.segmentBytes = 2 << 10;
            rig.start();
            rig.destination("exact", exact, Rig.rows("#"));
            // With a backlog the journal is thinned, and without one it is trimmed.
            if (seed % 2 == 1) {
                rig.destination("down", down, Rig.rows("#"));
            }
            Random seals = new Random(seed);
            FutureTask<?> load = inBackground(() -> {
                for (int n = 0; !enough.get(); n = acknowledged.incrementAndGet()) {
                    rig.publish(topicOf(n), "{\"ts\":" + (T0 + n) + ",\"n\":" + n + "}");
                    if (seals.nextInt(100) == 0) {
                        rig.engine.seal();
                    }
                }
                return null;
            });
            for (int i = 0; i < 4; i++) {
                awaitMore(acknowledged, 1 + random.nextInt(300));
                int before = acknowledged.get();
                // Ingest goes on even within the backup's moment.
                Backup backup = take(rig, () -> awaitMore(acknowledged, 3));
                backups.add(new Taken(backup, before, acknowledged.get() + 1));
            }
            enough.set(true);
            load.get();
            // The backups are read only after their files have been sealed over, trimmed and thinned.
            rig.sealAndAwaitThinning();
            exact.awaitRows(acknowledged.get());
        }
        for (Taken taken : backups) {
            checkRestore(taken, exact, seed % 2 == 1);
        }
    }

    private static void checkRestore(Taken taken, Sink original, boolean withBacklog) throws IOException {
        Sink exact = transactional();
        exact.committed.putAll(original.committed);
        Sink wasDown = new Sink();
        try (Rig rig = restore(taken.backup())) {
            rig.destination("exact", exact, Rig.rows("#"));
            if (withBacklog) {
                rig.destination("down", wasDown, Rig.rows("#"));
            }
            rig.start();
            List<String> stored = new ArrayList<>();
            for (int n = 0; n <= taken.atMost(); n += NUMBERS_PER_TOPIC) {
                stored.addAll(rig.history(topicOf(n), "n", true));
            }
            int count = stored.size();
            assertThat(count).isBetween(taken.atLeast(), taken.atMost());
            assertThat(stored)
                    .isEqualTo(IntStream.range(0, count)
                            .mapToObj(Integer::toString)
                            .toList());
            assertThat(rig.current(topicOf(count - 1), "n").value().asLong()).isEqualTo(count - 1);

            assertThat(rig.engine.resume(rig::config)).isTrue();
            rig.publishNumbers("new", count, count + 1);
            exact.awaitRows(1);
            assertThat(exact.rows()).as("only what the database lacks").isEqualTo(numbered(count, count + 1));
            Position last = original.landed().get(original.landed().size() - 1).position();
            assertThat(exact.landed().get(0).position()).isGreaterThan(last);
            assertThat(exact.landed().get(0).position().epoch()).isNotEqualTo(last.epoch());
            if (withBacklog) {
                wasDown.awaitRows(count + 1);
                assertThat(wasDown.rows()).isEqualTo(numbered(0, count + 1));
            }
            assertThat(rig.events).noneMatch(event -> event.matches("(?is).*(damage|lost|missing|could not).*"));
        }
    }

    @Test
    void destinationsWaitAcrossRestartsUntilResumedAndThenNeverAgain() throws IOException {
        Backup backup;
        try (Rig rig = new Rig(1).start()) {
            rig.destination("out", null, Rig.rows("#"));
            rig.publishNumbers("t", 0, 5);
            backup = take(rig, Snapshot.Meanwhile.NOTHING);
            assertThat(rig.engine.resume(rig::config)).isFalse();
        }
        Sink sink = new Sink();
        try (Rig rig = restore(backup)) {
            rig.destination("out", sink, Rig.rows("#"));
            rig.start().publishNumbers("t", 5, 7);
            rig.cutPower();
            assertThat(rig.engine.restored()).map(Restored::taken).hasValue(backup.taken());
            assertThat(rig.status("out").condition().status()).isEqualTo(Status.STOPPED);
            assertThat(rig.status("out").condition().error()).contains("tagwell resume");
            assertThat(rig.status("out").backlog()).isEqualTo(7);
            assertThat(sink.opens).hasValue(0);

            rig.engine.resume(rig::config);
            sink.awaitRows(7);
            assertThat(sink.rows()).isEqualTo(numbered(0, 7));
            rig.cutPower();
            assertThat(rig.engine.restored()).isEmpty();
        }
    }

    @Test
    void twoRestoresOfOneBackupShareNoPosition() throws IOException {
        List<Backup> twins = new ArrayList<>();
        try (Rig rig = new Rig(1).start()) {
            rig.destination("out", null, Rig.rows("#"));
            twins.add(take(rig, Snapshot.Meanwhile.NOTHING));
            twins.add(take(rig, Snapshot.Meanwhile.NOTHING));
        }
        Sink sink = new Sink();
        for (int i = 0; i < 2; i++) {
            try (Rig rig = restore(twins.get(i))) {
                rig.destination("out", sink, Rig.rows("#"));
                rig.start().engine.resume(rig::config);
                rig.publishNumbers("t", i, i + 1);
                sink.awaitRows(i + 1);
            }
        }
        assertThat(sink.landed()).extracting(row -> row.position().epoch()).doesNotHaveDuplicates();
    }

    @Test
    void aClosedBackupHoldsNoFile() throws IOException {
        Rig rig = new Rig(1).start();
        try (rig) {
            rig.publishNumbers("t", 0, 2000);
            rig.engine.seal();
            take(rig, Snapshot.Meanwhile.NOTHING).close();
        }
        assertThat(rig.disk.openFiles()).isZero();
    }

    private static Sink transactional() {
        Sink sink = new Sink();
        sink.transactional = true;
        return sink;
    }

    private static String topicOf(int n) {
        return "t/" + n / NUMBERS_PER_TOPIC;
    }

    private static void awaitMore(AtomicInteger count, int more) {
        int wanted = count.get() + more;
        eventually(() -> count.get() >= wanted);
    }

    private static FutureTask<?> inBackground(Callable<?> work) {
        FutureTask<?> task = new FutureTask<>(work);
        new Thread(task, "load").start();
        return task;
    }

    static Backup take(Rig rig, Snapshot.Meanwhile meanwhile) throws IOException {
        Backup backup = new Backup(Instant.now());
        rig.engine.backUp(backup, "data/history", meanwhile);
        return backup;
    }

    /** A rig, not yet started, whose disk has just the backup. */
    static Rig restore(Backup backup) throws IOException {
        Rig rig = new Rig(0);
        SimulatedDisk disk = rig.disk;
        try (backup) {
            for (Backup.Entry entry : backup.entries()) {
                Path file = Path.of("/", entry.name());
                disk.createDirectories(file.getParent());
                try (InputStream content = entry.content().open()) {
                    disk.replace(file, content.readAllBytes());
                }
            }
        }
        disk.replace(
                Path.of("/data", Restored.FILE),
                backup.manifest("hub", "data/history").encode());
        return rig;
    }
}
