package io.tagwell.store.table;

/** A column of a table. Any of its cells may be empty. */
public record Column(String name, Type type) {
    /** What a column holds, and so which values it takes. */
    public enum Type {
        /** Microseconds since 1970 in UTC, given as an integer. */
        TIME,
        BOOLEAN,
        LONG,
        UNSIGNED_LONG,
        /** Any number, as the nearest double. */
        DOUBLE,
        /** Any value, as it prints. */
        TEXT,
        BYTES;

        boolean isBinary() {
            return this == TEXT || this == BYTES;
        }
    }
}
