package io.tagwell.rest.server;

import io.tagwell.engine.tls.ServerTls;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.eclipse.jetty.util.ssl.SslContextFactory;

/** Gives each HTTPS connection the certificate that is in service when it arrives. */
final class HubTls extends SslContextFactory.Server {
    private final ServerTls tls;

    HubTls(ServerTls tls) {
        this.tls = tls;
        setRenegotiationAllowed(false);
    }

    @Override
    public SSLEngine newSSLEngine(InetSocketAddress peer) {
        try {
            return tls.newHttpsEngine();
        } catch (SSLException noCertificate) {
            // Jetty's own context has no key, so the handshake fails as it should. The status says why.
            return super.newSSLEngine(peer);
        }
    }
}
