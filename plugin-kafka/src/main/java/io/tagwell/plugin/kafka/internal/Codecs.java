package io.tagwell.plugin.kafka.internal;

import com.github.luben.zstd.util.Native;
import io.tagwell.api.SetupException;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Loads the compressors that are native code, so that a machine which cannot says so before the first row. */
final class Codecs {
    private Codecs() {}

    /** Each is unpacked under a name of its own for every revision of the bundle, and deleted once it is loaded. */
    static synchronized void load(String compression) throws SetupException {
        try {
            if (compression.equals("zstd")) {
                Native.load();
            } else if (compression.equals("snappy")) {
                // It loads as its class does, and would leave its file until a clean exit.
                Snappy.cleanUp();
            }
        } catch (LinkageError | SnappyError e) {
            throw new SetupException(
                    "The native library for " + compression + " cannot be loaded: " + e
                            + ". It needs a temporary folder that allows execution. Lz4 and Gzip need none.",
                    e);
        }
    }
}
