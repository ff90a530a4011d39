package io.tagwell.api.settings;

import java.util.Optional;
import java.util.function.Supplier;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Collects what is wrong with a record, so that the operator sees every fault at once. The plugin calls it only on the
 * host's thread, during the {@code validate} that it was passed to. No call fails.
 */
@ProviderType
public interface Problems {
    /**
     * The record cannot run.
     *
     * @param path the key within the record's {@code config}, with colons between levels: {@code Subscriptions:all:Topic}
     */
    void error(String path, String message);

    /** The record runs, but probably not as its author meant. */
    void warning(String path, String message);

    /** Reads a value, or reports as an error the {@link IllegalArgumentException} that says why it cannot be read. */
    default <T> Optional<T> parsed(String path, Supplier<T> reading) {
        try {
            return Optional.of(reading.get());
        } catch (IllegalArgumentException e) {
            error(path, String.valueOf(e.getMessage()));
            return Optional.empty();
        }
    }
}
