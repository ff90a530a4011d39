package io.tagwell.store.state;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.disk.WritableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;

/** A small file that holds space back from puts, so that a full disk still has room to record deletes and to compact. */
final class SpaceReserve {
    static final int BYTES = 64 << 10;
    private static final int SPARE_BYTES = BYTES / 4;

    private final Disk disk;
    private final Path folder;
    private final Path file;
    private boolean held;

    SpaceReserve(Disk disk, Path folder) throws IOException {
        this.disk = disk;
        this.folder = folder;
        this.file = folder.resolve("reserve");
        if (disk.exists(file)) {
            try (ReadableFile in = disk.read(file)) {
                held = in.size() == BYTES;
            }
        }
    }

    /** Takes the space back if it was given up. Throws if the disk lacks it. */
    void hold() throws IOException {
        if (held) {
            return;
        }
        byte[] incompressible = new byte[BYTES];
        ThreadLocalRandom.current().nextBytes(incompressible);
        try (WritableFile out = disk.create(file)) {
            out.write(ByteBuffer.wrap(incompressible));
            held = true;
        } finally {
            if (!held) {
                disk.delete(file);
            }
        }
    }

    /** Gives up the reserve if this much could not be written otherwise. */
    void releaseFor(long bytes) throws IOException {
        if (disk.usableBytes(folder) < bytes + SPARE_BYTES) {
            held = false;
            disk.delete(file);
        }
    }

    /** Whether this much can be written, if need be into the reserve, and still leave room for deletes. */
    boolean hasRoomFor(long bytes) throws IOException {
        return disk.usableBytes(folder) + (held ? BYTES : 0) >= bytes + SPARE_BYTES;
    }
}
