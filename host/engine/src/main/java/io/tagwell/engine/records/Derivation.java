package io.tagwell.engine.records;

/**
 * Names the stored message that samples were decoded from, so that a crash derives nothing twice.
 *
 * @param part counts the topics that the message gave samples to
 */
public record Derivation(String format, long sequence, int part) {
    public boolean isAfter(Derivation other) {
        return sequence != other.sequence ? sequence > other.sequence : part > other.part;
    }
}
