package io.tagwell.engine.payload;

import io.tagwell.api.value.Value;
import org.jspecify.annotations.Nullable;

/** A reading in the making. Its time and quality may stand anywhere in the payload, so they are filled in later. */
final class Leaf {
    String field;
    final Value value;
    int quality;
    long timeMicros = Reading.ON_ARRIVAL;

    /** Whether a time was found for it, even one that is not believed. */
    boolean stamped;

    /** Whether a tag list named it. Such a field is never its object's time key. */
    boolean tag;

    /** Set if it is not of the message's own topic. */
    @Nullable
    String topic;

    Leaf(String field, Value value, int quality) {
        this.field = field;
        this.value = value;
        this.quality = quality;
    }

    /** Takes the quality that the payload states, unless the value itself has shown a worse one. */
    void state(int stated) {
        quality = Qualities.isWorse(quality, stated) ? quality : stated;
    }

    Reading toReading(String messageTopic) {
        return new Reading(topic == null ? messageTopic : topic, field, timeMicros, value, quality);
    }
}
