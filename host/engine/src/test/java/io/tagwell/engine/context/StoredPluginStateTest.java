package io.tagwell.engine.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.state.LogStateStore;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class StoredPluginStateTest {
    @Test
    void aKeyHasAtMost512CharactersAndAValue1MiB() throws IOException {
        try (LogStateStore store = LogStateStore.open(new SimulatedDisk(1), Path.of("/state"), report -> {})) {
            StoredPluginState state = new StoredPluginState(store, "source", "a");
            String key = "k".repeat(512);
            state.put(key, new byte[1 << 20]);
            assertThatThrownBy(() -> state.put(key + "k", new byte[1])).hasMessageContaining("512 characters");
            assertThatThrownBy(() -> state.put(key, new byte[(1 << 20) + 1])).hasMessageContaining("1 MiB");
            assertThat(state.get(key).orElseThrow()).hasSize(1 << 20);
        }
    }
}
