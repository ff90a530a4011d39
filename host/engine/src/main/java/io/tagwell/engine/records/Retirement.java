package io.tagwell.engine.records;

/**
 * Tells one format's decoder to forget a device here. It is routed as if it had a topic.
 *
 * @param device the topic of its samples
 */
public record Retirement(String format, String device, long arrivalMicros) implements TopicRecord {
    @Override
    public int topicId() {
        return 0;
    }

    @Override
    public String topic() {
        return "retirement";
    }

    @Override
    public Samples samples() {
        return Samples.NONE;
    }

    @Override
    public int facets() {
        return Facet.UNDECODED.when(true);
    }
}
