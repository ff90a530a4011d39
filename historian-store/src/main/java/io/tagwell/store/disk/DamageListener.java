package io.tagwell.store.disk;

/** Hears of stored bytes that fail their checksum, once they have been set aside. A torn tail is not damage. */
@FunctionalInterface
public interface DamageListener {
    /** Takes a sentence for the operator: which file, what is lost, and where the damaged bytes now are. */
    void damaged(String report);
}
