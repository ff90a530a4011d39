package io.tagwell.api.value;

/** What a {@link Value} holds. */
public enum ValueType {
    NULL,
    BOOLEAN,
    /** A signed 64-bit integer. */
    LONG,
    /** An integer from 2^63 to 2^64 - 1. Smaller ones are {@link #LONG}, so each number has one form. */
    UNSIGNED_LONG,
    DOUBLE,
    TEXT,
    /** Well-formed JSON text, such as an array. */
    JSON,
    BYTES
}
