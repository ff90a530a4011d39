package io.tagwell.api;

import java.io.IOException;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Small durable values, such as a session counter. The plugin calls it, on any thread. An {@link IOException} means
 * that the hub's own storage has failed: let it end the call that you are in, and the host opens the instance again.
 */
@ProviderType
public interface PluginState {
    /** The most that one value may hold. */
    int MAX_VALUE_BYTES = 1 << 20;

    Optional<byte[]> get(String key) throws IOException;

    /** Returns once the value is on disk. */
    void put(String key, byte[] value) throws IOException;

    void remove(String key) throws IOException;
}
