package io.tagwell.engine.records;

/** A change that needs its place in the order of messages. Only its owner knows what the body says, and its version. */
public record StateChange(Owner owner, byte[] body) implements JournalRecord {
    /** Stored by ordinal: add at the end only. */
    public enum Owner {
        BROKER,
        MODEL;

        /** The journal's key for this owner's changes. It has no {@link Facet}, so no topic's reader meets it. */
        public int key() {
            return Facet.key(ordinal() + 1, 0);
        }
    }
}
