package io.tagwell.store.disk;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** A store's content at one moment, as named parts. Nothing that the store does afterwards changes them. */
public interface Snapshot extends Closeable {
    List<Part> parts();

    /** Some bytes, which only the kind of store that made them understands. */
    interface Part {
        /** Unique in the snapshot, and safe as a file's name. */
        String name();

        /** Call it once. Closing the stream may free the part's space. */
        InputStream open() throws IOException;
    }

    /** Work that belongs to the same moment as a snapshot, such as taking another store's. It must be quick. */
    @FunctionalInterface
    interface Meanwhile {
        Meanwhile NOTHING = () -> {};

        void run() throws IOException;
    }
}
