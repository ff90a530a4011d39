package io.tagwell.store.journal;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;

/** Turns records into bytes and back. The journal knows nothing else about them. Thread-safe. */
public interface RecordCodec<R> {
    /** What readers select by, such as a topic's id. Not negative. */
    int key(R record);

    void encode(R record, BinaryWriter out);

    /** Encodes for a thinned segment, where size counts for more than speed. {@link #decode} reads both forms. */
    default void pack(R record, BinaryWriter out) {
        encode(record, out);
    }

    /** The reader holds exactly one record's bytes, and is not valid after the call. */
    R decode(BinaryReader in);
}
