package io.tagwell.engine.records;

/**
 * What a record is good for. The facets and the topic's id make the journal's key, so a reader can skip and count
 * exactly its own records without decoding any.
 */
public enum Facet {
    /** It has samples. */
    SAMPLES(1),
    /** Destinations may forward its bytes. */
    FORWARDED(2),
    /** It waits for a plugin's decoder. */
    UNDECODED(4),
    /** MQTT subscribers get it. */
    PUBLISHED(8);

    private static final int BITS = 4;

    private final int bit;

    Facet(int bit) {
        this.bit = bit;
    }

    int when(boolean holds) {
        return holds ? bit : 0;
    }

    /** Whether a record's facets, or its key, have this one. */
    public boolean in(int facetsOrKey) {
        return (facetsOrKey & bit) != 0;
    }

    public int addedTo(int key) {
        return key | bit;
    }

    static int key(int topicId, int facets) {
        return topicId << BITS | facets;
    }

    public static int topicIdOf(int key) {
        return key >>> BITS;
    }
}
