package io.tagwell.api.destination;

/** What a row says. */
public enum RowKind {
    /** An instance's cells at a time. */
    VALUES,
    /** A message's own bytes, in {@link Row#payload()}. */
    RAW,
    /** A type's description, as JSON in {@link Row#payload()}. */
    DESCRIPTION,
    /** Nothing lives at this address any more: clear what was retained there. */
    REMOVAL
}
