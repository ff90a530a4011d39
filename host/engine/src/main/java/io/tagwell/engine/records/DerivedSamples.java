package io.tagwell.engine.records;

import org.jspecify.annotations.Nullable;

/**
 * Samples with no payload of their own: from a plugin's decoder, from a message on another topic, or the hub's markers.
 * A message whose payload was thinned away is one too, and is still found under the key that it had.
 *
 * @param source null unless a plugin decoded them from a stored message
 */
public record DerivedSamples(
        int topicId,
        String topic,
        long arrivalMicros,
        Samples samples,
        @Nullable Derivation source) implements TopicRecord {
    @Override
    public int facets() {
        return Facet.SAMPLES.when(true);
    }
}
