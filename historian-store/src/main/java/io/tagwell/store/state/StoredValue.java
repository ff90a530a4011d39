package io.tagwell.store.state;

import io.tagwell.store.segment.Segment;

/**
 * Where a key's value lies.
 *
 * @param checksum of the value alone, so that a read need not fetch the rest of its commit
 * @param footprint the bytes that the key and the value take in the log, in a frame of their own
 */
record StoredValue(String key, Segment segment, long offset, int length, int checksum, int footprint) {}
