package io.tagwell.engine.payload;

import io.tagwell.api.value.Value;

/**
 * A sample as a payload states it.
 *
 * @param topic the message's own topic, unless {@code TopicFromId} moved it to one below
 * @param timeMicros or {@link #ON_ARRIVAL}
 */
public record Reading(String topic, String field, long timeMicros, Value value, int quality) {
    /** The payload gives no time that can be believed. */
    public static final long ON_ARRIVAL = Long.MIN_VALUE;
}
