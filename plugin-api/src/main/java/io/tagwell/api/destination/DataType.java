package io.tagwell.api.destination;

import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;

/** A column's declared type. Each value in the column is null, or fits the type and is held as described here. */
public enum DataType {
    BOOLEAN,
    /** This and the next seven: {@link Value#asLong()}. */
    INT8,
    INT16,
    INT32,
    INT64,
    UINT8,
    UINT16,
    UINT32,
    /** From 2^63 on, its values are {@link ValueType#UNSIGNED_LONG}. */
    UINT64,
    /** {@link Value#asDouble()}, to be narrowed with a cast. */
    FLOAT,
    DOUBLE,
    /** A double, or where that would lose digits a {@link ValueType#JSON} number. {@link Value#toString()} is exact. */
    DECIMAL,
    /** Also an enumeration's names or labels. Its keys have the enumeration's key type. */
    TEXT,
    /** {@link Value#asLong()}: microseconds since 1970, UTC. The JSON row has it as ISO 8601 text. */
    DATE_TIME,
    BYTES
}
