package io.tagwell.store.journal;

/**
 * A record with its place.
 *
 * @param bytes its encoded size
 */
public record JournalEntry<R>(long epoch, long sequence, int bytes, R record) {}
