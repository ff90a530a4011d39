package io.tagwell.store.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateStoreTest {
    private static final int SEGMENT_BYTES = 32 << 10;

    private StateRig rig;

    @BeforeEach
    void open() throws IOException {
        rig = new StateRig(1, SEGMENT_BYTES).open();
    }

    @AfterEach
    void close() throws IOException {
        rig.disk.releaseSyncs();
        rig.close();
        assertThat(rig.reports).isEmpty();
        assertThat(rig.disk.openFiles()).isZero();
    }

    @Test
    void stepsApplyInOrderAndKeysAreListedInPages() throws IOException {
        rig.store.commit(new Changes()
                .put("a/0", new byte[9])
                .deletePrefix("a/")
                .put("a/1", new byte[1])
                .put("a/2", new byte[2])
                .put("a/3", new byte[0])
                .put("b", new byte[4])
                .put("c", new byte[5])
                .delete("c"));
        rig.cutPower();
        StateStore store = rig.open().store;

        assertThat(store.keys("")).containsExactly("a/1", "a/2", "a/3", "b");
        assertThat(store.keys("a/", "", 2)).containsExactly("a/1", "a/2");
        assertThat(store.keys("a/", "a/2", 2)).containsExactly("a/3");
        assertThat(store.keys("b", "a/2", 2)).containsExactly("b");
        assertThat(store.keys("b", "b", 2)).isEmpty();
        assertThat(store.bytes("a/")).isEqualTo(3);
        assertThat(store.get("a/3")).hasValue(new byte[0]);
        assertThat(store.get("c")).isEmpty();
    }

    @Test
    void anyJavaStringIsAKey() throws IOException {
        Map<String, String> values = Map.of("Größe/温度/😀", "1", "half \uD83D", "2", "half ?", "3", "\0", "4");
        for (Map.Entry<String, String> entry : values.entrySet()) {
            rig.put(entry.getKey(), entry.getValue());
        }
        rig.cutPower();
        assertThat(rig.open().contents()).isEqualTo(values);
    }

    @Test
    void concurrentCommitsShareASyncAndShowOnlyAfterIt() throws Exception {
        long syncs = rig.disk.syncs();
        rig.disk.holdSyncs();
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            Changes changes = new Changes().put("key " + i, new byte[1]);
            threads.add(new Thread(new FutureTask<Void>(() -> {
                rig.store.commit(changes);
                return null;
            })));
        }
        threads.forEach(Thread::start);
        await().until(() -> threads.stream().allMatch(thread -> LockSupport.getBlocker(thread) != null));
        assertThat(rig.store.keys("")).isEmpty();

        rig.disk.releaseSyncs();
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(rig.store.keys("")).hasSize(8);
        assertThat(rig.disk.syncs() - syncs).isBetween(1L, 2L);
    }

    @Test
    void aFailedCommitIsNotShownAndTheNextSucceeds() throws IOException {
        rig.put("key", "old");
        rig.disk.failNextSyncs(1);
        assertThatThrownBy(() -> rig.put("key", "failed")).hasMessageContaining("Input/output error");
        rig.put("other", "later");

        assertThat(rig.contents()).isEqualTo(Map.of("key", "old", "other", "later"));
        rig.cutPower();
        assertThat(rig.open().contents()).isEqualTo(Map.of("key", "old", "other", "later"));
    }

    @Test
    void cursorsRewrittenForEverKeepTheFilesNearTwiceWhatIsLive() throws Exception {
        for (int i = 0; i < 100; i++) {
            rig.put("snapshot " + i, "s".repeat(2000));
        }
        AtomicBoolean writing = new AtomicBoolean(true);
        var misreads = new FutureTask<Integer>(() -> {
            int wrong = 0;
            for (int i = 0; writing.get(); i++) {
                wrong += rig.store.get("snapshot " + i % 100).orElseThrow().length == 2000 ? 0 : 1;
            }
            return wrong;
        });
        new Thread(misreads).start();
        long largest = 0;
        for (int i = 0; i < 5000; i++) {
            rig.put("cursor " + i % 5, "c".repeat(200) + i);
            largest = Math.max(largest, rig.disk.usedBytes() - SpaceReserve.BYTES);
        }
        writing.set(false);

        assertThat(misreads.get()).isZero();
        assertThat(largest).isLessThan(2 * 210_000 + 3 * SEGMENT_BYTES);
        Map<String, String> before = rig.contents();
        rig.cutPower();
        assertThat(rig.open().contents()).hasSize(105).isEqualTo(before);
    }

    @Test
    void deletesSucceedOnAFullDiskAndFreeIt() throws IOException {
        rig.put("cursor", "7");
        for (int i = 0; i < 100; i++) {
            rig.put("dead/" + i, "d".repeat(5000));
        }
        rig.disk.setCapacity(rig.disk.usedBytes());
        assertThatThrownBy(() -> rig.put("more", "m")).hasMessageContaining("No space left");
        rig.cutPower();
        rig.open();

        rig.store.commit(new Changes().deletePrefix("dead/"));

        await().until(() -> rig.disk.usedBytes() < 100_000);
        rig.put("more", "m");
        assertThat(rig.contents()).isEqualTo(Map.of("cursor", "7", "more", "m"));
    }

    @Test
    void anInterruptedCallerStoresSixtyFourMebibytesOnARealDisk(@TempDir Path folder) throws IOException {
        byte[] value = new byte[64 << 20];
        new Random(1).nextBytes(value);
        Thread.currentThread().interrupt();
        try (StateStore store = LogStateStore.open(new LocalDisk(), folder, rig.reports::add)) {
            store.commit(new Changes().put("large", value));
        }
        try (StateStore store = LogStateStore.open(new LocalDisk(), folder, rig.reports::add)) {
            assertThat(Arrays.equals(store.get("large").orElseThrow(), value)).isTrue();
        }
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void forEachGivesEveryValueOfAPrefixOnceAndInOrder() throws IOException {
        List<String> keys =
                IntStream.range(10_000, 12_048).mapToObj(n -> "b/" + n).toList();
        Changes changes = new Changes().put("a", new byte[1]).put("c", new byte[1]);
        keys.forEach(key -> changes.put(key, key.getBytes(UTF_8)));
        rig.store.commit(changes);
        rig.put("b/10500", "b/10500");

        List<String> values = new ArrayList<>();
        rig.store.forEach("b/", (key, value) -> values.add(new String(value, UTF_8)));
        assertThat(values).isEqualTo(keys);
    }

    @Test
    void forEachReadsLargeValuesOneByOne() throws IOException {
        int size = 2 << 20;
        for (int i = 0; i < 3; i++) {
            rig.store.commit(new Changes().put("large/" + i, new byte[size]));
        }

        List<Long> read = new ArrayList<>();
        long before = rig.disk.bytesRead();
        rig.store.forEach("large/", (key, value) -> read.add((rig.disk.bytesRead() - before) / size));

        assertThat(read).containsExactly(1L, 2L, 3L);
    }
}
