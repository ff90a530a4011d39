package io.tagwell.store.history.file;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.util.Native;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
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

    /** More than any page of numbers has. */
    private static final int MAX_BODY_BYTES = 192 << 10;

    /**
     * Room for a body and its frame, one for each thread that writes at once. They lie outside the heap: while native
     * code holds an array there is no garbage collection, and every thread that needs one stands still.
     */
    private static final Queue<ByteBuffer> SPARE = new ConcurrentLinkedQueue<>();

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
        if (!AVAILABLE || body.length > MAX_BODY_BYTES) {
            return Optional.empty();
        }
        ByteBuffer spare = SPARE.poll();
        ByteBuffer room = spare != null
                ? spare.clear()
                : ByteBuffer.allocateDirect(MAX_BODY_BYTES + (int) Zstd.compressBound(MAX_BODY_BYTES));
        ByteBuffer frame = room.put(body).slice();
        byte[] compressed = new byte[Zstd.compress(frame, room.flip(), LEVEL)];
        frame.get(0, compressed);
        SPARE.add(room);
        return Optional.of(compressed);
    }
}
