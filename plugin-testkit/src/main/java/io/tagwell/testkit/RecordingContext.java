package io.tagwell.testkit;

import io.tagwell.api.PluginContext;
import io.tagwell.api.PluginState;
import io.tagwell.api.SetupException;
import io.tagwell.api.Severity;
import io.tagwell.api.TlsMaterial;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.runtime.tls.PemTls;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A plugin's context that keeps everything in memory, for a test to look at. Use one again to reopen with its state. */
public class RecordingContext implements PluginContext {
    /** Something that the plugin told the operator. */
    public record Event(Severity severity, String message) {}

    private final String id;
    private final Map<String, byte[]> values = new ConcurrentHashMap<>();
    private final RecordingBroker broker = new RecordingBroker();
    private final List<Event> events = new CopyOnWriteArrayList<>();
    private volatile Path home = Path.of(System.getProperty("java.io.tmpdir"));

    public RecordingContext(String id) {
        this.id = id;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public String hubId() {
        return "hub_7e5700";
    }

    /** The system's temporary folder, until it is set. */
    @Override
    public Path home() {
        return home;
    }

    public void setHome(Path folder) {
        home = folder;
    }

    @Override
    public PluginState state() {
        return new PluginState() {
            @Override
            public Optional<byte[]> get(String key) {
                return Optional.ofNullable(values.get(key)).map(byte[]::clone);
            }

            @Override
            public void put(String key, byte[] value) {
                if (value.length > MAX_VALUE_BYTES) {
                    throw new IllegalArgumentException("A plugin's state holds at most 1 MiB under a key");
                }
                values.put(key, value.clone());
            }

            @Override
            public void remove(String key) {
                values.remove(key);
            }
        };
    }

    @Override
    public SSLContext tls(TlsMaterial material) throws SetupException {
        return PemTls.client(material);
    }

    @Override
    public PrivateKey privateKey(String textOrPath, @Nullable String password) throws SetupException {
        return Pem.privateKey(textOrPath, password);
    }

    @Override
    public RecordingBroker builtInBroker() {
        return broker;
    }

    @Override
    public void event(Severity severity, String message) {
        events.add(new Event(severity, message));
    }

    public List<Event> events() {
        return List.copyOf(events);
    }
}
