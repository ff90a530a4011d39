package io.tagwell.engine.series;

import io.tagwell.api.value.Value;

/**
 * A series' present sample.
 *
 * @param sequence of the journal record that brought it
 * @param newestMicros the time before which a sample is late. A marker does not move it.
 * @param heldNumber whether any current value so far was a number
 */
public record CurrentValue(
        long timeMicros, Value value, int quality, long sequence, long newestMicros, boolean heldNumber) {}
