package io.tagwell.api.decoder;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Takes a decoder's samples. The plugin calls it only on the host's thread, during the call that it was passed to. What
 * it throws is best left to end {@link Decoder#decode}, which puts the message in the reject feed.
 */
@ProviderType
public interface SampleSink {
    /** How a sample stands to its series' current value. */
    enum Timing {
        /** Late if it is older than the series' newest. */
        BY_TIME,
        /** The present, whatever its time says: a birth's value. */
        CURRENT,
        /** History only, whatever its time says. */
        HISTORICAL,
        /** The present, and delivered as such, but left out of history. */
        TRANSIENT
    }

    /** Adds a sample of good quality, which is late if it is older than the series' newest. */
    default void add(String topic, String field, long timeMicros, Value value) {
        add(topic, field, timeMicros, value, Quality.GOOD, Timing.BY_TIME);
    }

    /**
     * Adds a sample.
     *
     * @throws IllegalArgumentException for an illegal topic or quality, or past 100,000 samples from one message
     */
    void add(String topic, String field, long timeMicros, Value value, int quality, Timing timing);

    /**
     * Gives a series' current value another quality, as when its device has died: at this time, or just after its newest
     * sample if that is later. It makes no other sample late, and does nothing if the series has that quality already.
     *
     * @param archived false to leave it out of history, as a {@link Timing#TRANSIENT} sample is
     */
    void mark(String topic, String field, long timeMicros, int quality, boolean archived);

    /** Puts the message in the reject feed and keeps its samples: for one that can be read only in part. */
    void refuse(String reason);

    /**
     * The sink for a message that the decoder has held back until this call. It has a limit of samples of its own, and
     * its {@link #refuse} puts that message in the reject feed.
     */
    SampleSink forEarlier(Message message);

    /**
     * {@link Decoder#world} has changed. The new one is in force before this call's samples are stored, and many changes
     * in a row are compiled together.
     */
    void worldChanged();
}
