package io.tagwell.engine.context;

import io.tagwell.api.PluginContext;
import io.tagwell.api.PluginState;
import io.tagwell.api.SetupException;
import io.tagwell.api.Severity;
import io.tagwell.api.TlsMaterial;
import io.tagwell.api.mqtt.BuiltInBroker;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.records.Origin;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.runtime.tls.PemTls;
import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivateKey;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The context of one plugin instance, from its opening to its close. */
public class HostContext implements PluginContext, AutoCloseable {
    private final HubServices hub;
    private final String id;
    private final PluginState state;
    private final Secrets secrets;
    private final BrokerAccess broker;
    private volatile boolean closed;

    /** @param plugin any object of the plugin's, for its class loader */
    public HostContext(HubServices hub, String id, Object plugin, PluginState state, Secrets secrets) {
        this(hub, id, plugin, state, secrets, always(hub.ingest().inlet(new Origin(Origin.Kind.PLUGIN, id))));
    }

    private static Supplier<Inlet> always(Inlet inlet) {
        return () -> inlet;
    }

    /** @param inlets asked for each message that the plugin publishes to the built-in broker */
    protected HostContext(
            HubServices hub, String id, Object plugin, PluginState state, Secrets secrets, Supplier<Inlet> inlets) {
        this.hub = hub;
        this.id = id;
        this.state = state;
        this.secrets = secrets;
        broker = new BrokerAccess(hub, id, plugin, inlets);
    }

    @Override
    public final String id() {
        return id;
    }

    @Override
    public final String hubId() {
        return hub.hubId();
    }

    @Override
    public final Path home() {
        return hub.home();
    }

    @Override
    public final PluginState state() {
        return state;
    }

    @Override
    public final SSLContext tls(TlsMaterial material) throws SetupException {
        return PemTls.client(material);
    }

    @Override
    public final PrivateKey privateKey(String textOrPath, @Nullable String password) throws SetupException {
        return Pem.privateKey(textOrPath, password);
    }

    @Override
    public final BuiltInBroker builtInBroker() {
        return broker;
    }

    @Override
    public final void event(Severity severity, String message) {
        if (!isMuted()) {
            hub.events()
                    .add(
                            severity == Severity.INFO ? Events.Kind.LIFECYCLE : Events.Kind.ERROR,
                            severity,
                            id,
                            secrets.hideIn(message));
        }
    }

    /** As {@code DestinationContext.warn}. */
    public final void warn(String message) throws IOException {
        event(Severity.WARNING, message);
        LastWarning.save(state, hub.clock().instant(), secrets.hideIn(message));
    }

    /** Whether the plugin's events are dropped. */
    protected boolean isMuted() {
        return closed;
    }

    protected final boolean isClosed() {
        return closed;
    }

    @Override
    public final void close() {
        closed = true;
        broker.close();
    }
}
