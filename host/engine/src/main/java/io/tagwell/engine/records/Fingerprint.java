package io.tagwell.engine.records;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Tells whether two payloads are the same without keeping either. */
public final class Fingerprint {
    private Fingerprint() {}

    /** Two unrelated checksums, which the processor computes at memory speed. Never 0, which stands for "none". */
    public static long of(byte[] payload) {
        CRC32C high = new CRC32C();
        CRC32 low = new CRC32();
        high.update(payload);
        low.update(payload);
        return high.getValue() << Integer.SIZE | low.getValue() | 1;
    }
}
