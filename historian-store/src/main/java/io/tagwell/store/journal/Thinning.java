package io.tagwell.store.journal;

/** What the journal's readers still want of it. */
public interface Thinning<R> {
    /** Whether anyone wants a record with this key, should there be one in {@code (after, through]}. */
    boolean wants(int key, long after, long through);

    /** The part of a wanted record that is to stay. It keeps its sequence, whatever it becomes. */
    R reduce(int key, long sequence, R record);

    /** The key that a wanted record is to be found under from now on. */
    default int newKey(int key, long sequence) {
        return key;
    }
}
