package io.tagwell.engine.records;

/** A record that belongs to a topic, and is routed by it. */
public sealed interface TopicRecord extends JournalRecord
        permits StoredMessage, DerivedSamples, Interruption, Retirement {
    /** The topic's id in the dictionary, or 0 if that was full. */
    int topicId();

    String topic();

    long arrivalMicros();

    /** All of this topic. */
    Samples samples();

    /** Its {@link Facet}s, as bits. */
    int facets();
}
