package io.tagwell.store.segment;

/** A point between two frames of a segment: the records from this offset on come after this sequence. */
public record Place(long offset, long sequence) {}
