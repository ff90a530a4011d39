package io.tagwell.store.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DiskTest {
    @TempDir
    Path folder;

    static List<Disk> disks() {
        return List.of(new LocalDisk(), new WindowsDisk(), new SimulatedDisk(1));
    }

    @ParameterizedTest
    @MethodSource("disks")
    void anInterruptedCallerWritesSyncsAndReads(Disk disk) throws IOException {
        Path file = folder.resolve("a/b/file");
        Thread.currentThread().interrupt();
        try {
            disk.createDirectories(file.getParent());
            disk.replace(file, "abcdef".getBytes(UTF_8));
            try (ReadableFile in = disk.read(file);
                    WritableFile out = disk.append(file)) {
                out.truncate(3);
                out.write(ByteBuffer.wrap("xyz!".getBytes(UTF_8)).asReadOnlyBuffer());
                out.sync();
                disk.resync(file, 2);
                disk.delete(file);
                byte[] read = new byte[10];
                assertThat(new String(read, 0, in.read(1, ByteBuffer.wrap(read)), UTF_8))
                        .isEqualTo("bcxyz!");
            }
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(disk.list(file.getParent())).isEmpty();
        assertThatThrownBy(() -> disk.read(file)).isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> disk.append(file)).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void aPowerCutKeepsWhatWasSyncedAndMayLeaveHolesInTheRest() throws IOException {
        Path file = folder.resolve("file");
        byte[] ones = new byte[3000];
        Arrays.fill(ones, (byte) 1);
        boolean sawHole = false;
        for (int seed = 0; seed < 50; seed++) {
            SimulatedDisk disk = new SimulatedDisk(seed);
            disk.createDirectories(folder);
            disk.replace(file, ones);
            WritableFile out = disk.append(file);
            out.write(ByteBuffer.wrap(ones));
            byte[] survived = disk.restart().content(file);
            assertThat(survived).startsWith(ones);
            assertThatThrownBy(out::sync).hasMessageContaining("down");
            sawHole |= new String(survived, UTF_8).contains("\0\1");
        }
        assertThat(sawHole).isTrue();
    }

    @Test
    void replaceLeavesTheOldContentOrTheNewWhereverThePowerGoes() throws IOException {
        Path file = folder.resolve("file");
        Set<String> outcomes = new HashSet<>();
        for (int seed = 0; seed < 100; seed++) {
            SimulatedDisk disk = new SimulatedDisk(seed);
            disk.createDirectories(folder);
            disk.replace(file, "old".getBytes(UTF_8));
            disk.cutPowerAt(1 + seed % 5);
            assertThatThrownBy(() -> disk.replace(file, "newer".getBytes(UTF_8)))
                    .isInstanceOf(IOException.class);
            outcomes.add(new String(disk.restart().content(file), UTF_8));
        }
        assertThat(outcomes).containsExactlyInAnyOrder("old", "newer");
    }
}
