package io.tagwell.broker.net;

import io.tagwell.engine.config.HubSettings;
import java.util.ArrayList;
import java.util.List;

/** An address that the broker is to listen on. */
public record Endpoint(String host, int port, boolean tls, boolean webSocket) {
    /** The listeners that the settings ask for. WebSocket is encrypted, and open to the network, whenever TLS is on. */
    public static List<Endpoint> of(HubSettings.Broker broker, boolean tls) {
        List<Endpoint> wanted = new ArrayList<>();
        if (broker.enabled() && !broker.disablePlaintext()) {
            wanted.add(new Endpoint(broker.host(), broker.port(), false, false));
        }
        if (broker.enabled() && tls) {
            wanted.add(new Endpoint(broker.tlsHost(), broker.tlsPort(), true, false));
        }
        if (broker.enabled() && broker.webSocket()) {
            wanted.add(new Endpoint(tls ? broker.tlsHost() : broker.host(), broker.webSocketPort(), tls, true));
        }
        return wanted;
    }

    public String scheme() {
        return (webSocket ? "ws" : "mqtt") + (tls ? "s" : "");
    }

    /** The setting that gives its port. */
    public String portKey() {
        return webSocket ? "Broker:WebSocketPort" : tls ? "Broker:TlsPort" : "Broker:Port";
    }
}
