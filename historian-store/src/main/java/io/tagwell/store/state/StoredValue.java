package io.tagwell.store.state;

import io.tagwell.store.segment.Segment;
import org.jspecify.annotations.Nullable;

/** Where a key's value lies. It is its own link in the {@link KeyIndex}'s order of age, since there may be millions. */
final class StoredValue {
    private final String key;
    private final Segment segment;
    private final long offset;
    private final int length;
    private final int checksum;
    private final int footprint;

    @Nullable
    StoredValue older;

    @Nullable
    StoredValue newer;

    StoredValue(String key, Segment segment, long offset, int length, int checksum, int footprint) {
        this.key = key;
        this.segment = segment;
        this.offset = offset;
        this.length = length;
        this.checksum = checksum;
        this.footprint = footprint;
    }

    String key() {
        return key;
    }

    Segment segment() {
        return segment;
    }

    long offset() {
        return offset;
    }

    int length() {
        return length;
    }

    /** Of the value alone, so that a read need not fetch the rest of its commit. */
    int checksum() {
        return checksum;
    }

    /** The bytes that the key and the value take in the log, in a frame of their own. */
    int footprint() {
        return footprint;
    }
}
