package io.tagwell.engine.records;

/**
 * Tells decoders that messages from an origin may have been missed here. It is routed as if it had a topic.
 *
 * @param restart whether the origin was down with the hub, so that nobody could send to it
 */
public record Interruption(Origin origin, long arrivalMicros, boolean restart) implements TopicRecord {
    @Override
    public int topicId() {
        return 0;
    }

    @Override
    public String topic() {
        return "interruption";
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
