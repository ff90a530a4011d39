package io.tagwell.benchmarks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** The file from which {@code slow-sync.c} reads its delay. */
public final class SyncDelay {
    public static final String VARIABLE = "SLOW_SYNC_FILE";
    public static final int SLOW_MICROS = 3000;

    private SyncDelay() {}

    /** In place, since running processes have the file mapped. */
    public static Path set(Path file, int micros) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
        return Files.write(file, bytes.putInt(micros).array(), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    }
}
