package io.tagwell.store.segment;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.disk.DamageListener;
import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copies damaged bytes aside and tells the operator. The report is then saved beside the copy, which is how the next
 * start knows not to repeat it: a crash or a full disk can repeat a report, and cannot swallow one.
 */
final class Quarantine {
    private static final Logger LOG = LoggerFactory.getLogger(Quarantine.class);
    private static final int COPY_BYTES = 256 << 10;

    private final Disk disk;
    private final Path folder;
    private final DamageListener listener;

    Quarantine(Disk disk, Path logFolder, DamageListener listener) {
        this.disk = disk;
        this.folder = logFolder.resolve("damaged");
        this.listener = listener;
    }

    static String nameOfMissing(long firstNumber, long lastNumber) {
        return "missing-" + firstNumber + "-" + lastNumber;
    }

    boolean isReported(String name) {
        return disk.exists(folder.resolve(name + ".txt"));
    }

    /** Returns a sentence that says where the bytes are. */
    String setAside(String name, ReadableFile source, long from, long to) {
        Path copy = folder.resolve(name + ".bytes");
        try {
            disk.createDirectories(folder);
            try (WritableFile out = disk.create(copy)) {
                for (long at = from; at < to; at += COPY_BYTES) {
                    ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(COPY_BYTES, to - at));
                    source.read(at, chunk);
                    out.write(chunk.flip());
                }
                out.sync();
            }
            disk.syncFolder(folder);
            return "The damaged bytes are copied to " + copy + ".";
        } catch (IOException e) {
            return "The damaged bytes could not be copied aside: " + e.getMessage() + ".";
        }
    }

    void report(String name, String report) {
        listener.damaged(report);
        try {
            disk.createDirectories(folder);
            disk.replace(folder.resolve(name + ".txt"), (report + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            LOG.warn("A report of damage could not be saved in {}, and may be repeated: {}", folder, e.toString());
        }
    }
}
