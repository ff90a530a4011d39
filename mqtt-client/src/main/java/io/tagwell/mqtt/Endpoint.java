package io.tagwell.mqtt;

import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where a broker is, and what carries the connection.
 *
 * @param webSocketPath null for a bare stream
 * @param tls null for a clear connection
 * @param tlsProtocol the one version to offer, as the JDK names it, or null for its defaults
 */
public record Endpoint(
        String host,
        int port,
        @Nullable String webSocketPath,
        @Nullable SSLContext tls,
        @Nullable String tlsProtocol) {
    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
