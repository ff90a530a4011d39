package io.tagwell.api;

import io.tagwell.api.mqtt.BuiltInBroker;
import java.nio.file.Path;
import java.security.PrivateKey;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What the host offers every plugin instance. The plugin calls it, on any thread. Calls after the instance closed are
 * ignored. A call that fails throws to the plugin, and changes nothing else.
 */
@ProviderType
public interface PluginContext {
    /** The id of the record that this instance runs, such as {@code brg_5c1f28}. It never changes. */
    String id();

    /** The id of this hub, made at its first start. */
    String hubId();

    /** The hub's home folder, which a relative path in a setting starts from. */
    Path home();

    /** A little state that belongs to the record and outlives restarts and plugin versions. */
    PluginState state();

    /**
     * Builds a client's TLS context. It trusts the system's authorities, then the given ones.
     *
     * @throws SetupException if a certificate or key cannot be read, or they do not belong together
     */
    SSLContext tls(TlsMaterial material) throws SetupException;

    /**
     * Reads a private key, for signing.
     *
     * @param textOrPath PEM text, or the path of a PEM file
     * @param password for an encrypted key
     */
    PrivateKey privateKey(String textOrPath, @Nullable String password) throws SetupException;

    /** The hub's own MQTT broker. */
    BuiltInBroker builtInBroker();

    /** Adds to the operator's event list. Repeats are folded by the host, so this may be called on a hot path. */
    void event(Severity severity, String message);
}
