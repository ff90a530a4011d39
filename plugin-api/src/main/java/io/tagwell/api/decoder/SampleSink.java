package io.tagwell.api.decoder;

import io.tagwell.api.value.Value;
import org.osgi.annotation.versioning.ProviderType;

/** Takes a decoder's samples. Valid only during the call that it was passed to. */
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
        /** A change of quality that the hub itself noticed. It becomes current, and makes no other sample late. */
        MARKER
    }

    void add(String topic, String field, long timeMicros, Value value, int quality, Timing timing);
}
