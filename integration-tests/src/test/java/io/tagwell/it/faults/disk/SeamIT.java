package io.tagwell.it.faults.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.tagwell.it.faults.disk.Orders.Order;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A cut that took too little would let the campaign pass whatever the hub does. */
class SeamIT {
    @TempDir
    Path shared;

    @TempDir
    Path data;

    private Seam seam;

    @BeforeEach
    void startProcess() throws IOException {
        seam = new Seam(new LocalDisk(), shared);
    }

    private void cutPower() throws IOException {
        new UnsyncedBytes(shared).cut(Seam.WORST_LUCK);
        new UnsyncedNames(shared).cut(Seam.WORST_LUCK);
    }

    private static void write(WritableFile file, String text) throws IOException {
        file.write(ByteBuffer.wrap(text.getBytes(UTF_8)));
    }

    @Test
    void whatAKilledHubLeftUnsyncedGoesWithALaterCut() throws IOException {
        Path file = Files.writeString(data.resolve("log"), "old ");
        try (WritableFile out = seam.append(file)) {
            write(out, "synced");
            out.sync();
            write(out, " unsynced");
        }
        startProcess();
        seam.append(file).close();
        cutPower();

        assertThat(file).hasContent("old synced");
    }

    @Test
    void namesLastOnlyOnceTheirFolderIsSynced() throws IOException {
        Path replaced = Files.writeString(data.resolve("replaced"), "old");
        Path deleted = Files.writeString(data.resolve("deleted"), "back");
        seam.create(data.resolve("kept")).close();
        seam.syncFolder(data);
        try (WritableFile out = seam.create(data.resolve("next"))) {
            write(out, "new");
            out.sync();
        }
        seam.rename(data.resolve("next"), replaced);
        seam.delete(deleted);
        cutPower();

        assertThat(data.toFile().list()).containsExactlyInAnyOrder("kept", "replaced", "deleted");
        assertThat(replaced).hasContent("old");
        assertThat(deleted).hasContent("back");
    }

    @Test
    void aLaterSyncDoesNotMendOneThatFailed() throws IOException {
        Path file = Files.createFile(data.resolve("log"));
        Orders orders = new Orders(shared);
        try (WritableFile out = seam.append(file)) {
            write(out, "ab");
            orders.give(Order.FAIL_SYNCS);
            assertThatIOException().isThrownBy(out::sync);
            orders.withdraw(Order.FAIL_SYNCS);
            write(out, "c");
            out.sync();
        }
        seam.resync(file, 1);
        cutPower();

        assertThat(file).hasBinaryContent(new byte[] {0, 'b', 'c'});
    }
}
