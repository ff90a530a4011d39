package io.tagwell.engine.context;

import io.tagwell.api.PluginState;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.Optional;

/** A record's own corner of the state store. */
public final class StoredPluginState implements PluginState {
    private static final int MAX_KEY_CHARS = 512;

    private final StateStore store;
    private final String prefix;

    /** @param kind keeps a source apart from a destination with the same id */
    public StoredPluginState(StateStore store, String kind, String id) {
        this.store = store;
        // With the length, no id's corner lies within another's.
        this.prefix = "plugin/" + kind + "/" + id.length() + "/" + id + "/";
    }

    @Override
    public Optional<byte[]> get(String key) throws IOException {
        return store.get(prefix + key);
    }

    @Override
    public void put(String key, byte[] value) throws IOException {
        if (value.length > MAX_VALUE_BYTES || key.length() > MAX_KEY_CHARS) {
            throw new IOException("Plugin state takes keys of up to 512 characters and values of up to 1 MiB");
        }
        store.commit(new Changes().put(prefix + key, value.clone()));
    }

    @Override
    public void remove(String key) throws IOException {
        store.commit(new Changes().delete(prefix + key));
    }

    /** The record is gone. */
    public void clear() throws IOException {
        if (!store.keys(prefix, "", 1).isEmpty()) {
            store.commit(new Changes().deletePrefix(prefix));
        }
    }
}
