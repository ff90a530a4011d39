package io.tagwell.runtime.settings;

/**
 * One thing that is wrong with a record.
 *
 * @param path keys joined by colons; empty for the record as a whole
 * @param error false for a warning
 */
public record Problem(String path, String message, boolean error) {
    @Override
    public String toString() {
        return path.isEmpty() ? message : path + ": " + message;
    }
}
