package io.tagwell.store.history.file;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.util.Native;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reference zstd, which finds what the one in Java cannot: decimals share their last three to five bytes, and such
 * short matches pay only when the cheapest parse is searched for. It is native code, so history never depends on it.
 */
final class ThoroughZstd {
    private static final Logger LOG = LoggerFactory.getLogger(ThoroughZstd.class);
    private static final boolean AVAILABLE = load();

    /** Within 1% of the highest level on sensor data, in less than half the time. */
    private static final int LEVEL = 15;

    private ThoroughZstd() {}

    private static boolean load() {
        try {
            Native.load();
            return true;
        } catch (LinkageError e) {
            LOG.warn("History's files will be about a tenth larger, since zstd's native code cannot be loaded", e);
            return false;
        }
    }

    static Optional<byte[]> compress(byte[] body) {
        return AVAILABLE ? Optional.of(Zstd.compress(body, LEVEL)) : Optional.empty();
    }
}
