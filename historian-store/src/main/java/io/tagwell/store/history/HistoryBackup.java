package io.tagwell.store.history;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** History's sealed content at one moment, as named parts. Nothing that history does afterwards changes them. */
public interface HistoryBackup extends Closeable {
    /** What {@link History#sealedThrough()} is once the parts are restored. The journal must supply the rest. */
    long sealedThrough();

    List<Part> parts();

    /** Some bytes, which only the kind of history that made them understands. */
    interface Part {
        /** Unique in the backup, and safe as a file's name. */
        String name();

        InputStream open() throws IOException;
    }
}
