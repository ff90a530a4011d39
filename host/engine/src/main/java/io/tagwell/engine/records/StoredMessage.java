package io.tagwell.engine.records;

import io.tagwell.api.mqtt.Message;

/**
 * A message as it came, with the samples of its own topic.
 *
 * @param decoder the plugin format that is to decode it, or empty
 */
public record StoredMessage(
        int topicId,
        Message message,
        Origin origin,
        long arrivalMicros,
        String decoder,
        Samples samples,
        Envelope envelope)
        implements TopicRecord {

    /** A message that came with nothing else. */
    public StoredMessage(
            int topicId, Message message, Origin origin, long arrivalMicros, String decoder, Samples samples) {
        this(topicId, message, origin, arrivalMicros, decoder, samples, Envelope.NONE);
    }

    @Override
    public String topic() {
        return message.topic();
    }

    @Override
    public int facets() {
        return Facet.PUBLISHED.when(true)
                | Facet.FORWARDED.when(origin.bringsData())
                | Facet.SAMPLES.when(samples.size() > 0)
                | Facet.UNDECODED.when(!decoder.isEmpty());
    }
}
