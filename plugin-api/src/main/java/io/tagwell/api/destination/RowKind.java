package io.tagwell.api.destination;

/** What a row says. */
public enum RowKind {
    /** An instance's cells at a time. */
    VALUES,
    /** A message's own bytes, in {@link Row#payload()}. */
    RAW,
    /** A type's description: JSON in {@link Row#payload()}, and a table in {@link Row#description()}. */
    DESCRIPTION,
    /** Nothing lives at this address any more. Only after {@link DeliveryOptions#withRemovals}. */
    REMOVAL,
    /**
     * The instance has reported, but none of the subscription's columns: a watermark without cells. Never retain it.
     * Only after {@link DeliveryOptions#withHeartbeats}.
     */
    HEARTBEAT
}
