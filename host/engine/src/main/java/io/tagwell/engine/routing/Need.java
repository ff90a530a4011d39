package io.tagwell.engine.routing;

/** How much a reader needs of a record, from least to most. */
public enum Need {
    NOTHING,
    /** Its topic, arrival and samples, but not its payload. */
    SAMPLES,
    WHOLE
}
