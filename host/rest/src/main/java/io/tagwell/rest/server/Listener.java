package io.tagwell.rest.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.ListenerState;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The open port, which follows the settings. Its address is in {@code data/http.url}. */
final class Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int ACCEPT_QUEUE = 512;

    private record Open(HubSettings.Http address, ServerConnector connector) {}

    private final Server server;
    private final Launch launch;
    private final Events events;
    private final ListenerState state;
    private HubSettings.@Nullable Http wanted;
    private @Nullable Open current;

    Listener(Server server, Launch launch, Events events, ListenerState state) {
        this.server = server;
        this.launch = launch;
        this.events = events;
        this.state = state;
    }

    /** The first address must work. If a later one does not, the listener stays where it is. */
    synchronized void listenOn(HubSettings.Http address) {
        if (address.equals(wanted) || !server.isRunning()) {
            return;
        }
        wanted = address;
        state.setWarning(null);
        Open old = current;
        if (old == null) {
            openOrAbort(address);
        } else if (!old.address().equals(address)) {
            move(old, address);
        }
    }

    private void openOrAbort(HubSettings.Http address) {
        try {
            open(address);
        } catch (IOException e) {
            launch.abort(e.getMessage() + ". Change Http:Host or Http:Port in config/settings.config.");
        }
    }

    private void move(Open old, HubSettings.Http address) {
        // Two hosts may overlap, as 0.0.0.0 does with any, so the port must be free first.
        boolean samePort = old.address().port() == address.port();
        if (samePort) {
            retire(old.connector());
        }
        try {
            open(address);
            if (!samePort) {
                retire(old.connector());
            }
        } catch (IOException e) {
            String warning = e.getMessage() + ". It stays on " + describe(old.address()) + ".";
            state.setWarning(warning);
            events.error(Events.HUB, warning);
            if (samePort) {
                openOrAbort(old.address());
            }
        }
    }

    /** Requests in progress finish, the one that asked for the move among them. */
    private void retire(ServerConnector connector) {
        var unused = connector.shutdown().thenRunAsync(() -> server.removeConnector(connector), server.getThreadPool());
    }

    private void open(HubSettings.Http address) throws IOException {
        ServerConnector connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(protocol()));
        connector.setHost(address.host());
        connector.setPort(address.port());
        connector.setAcceptQueueSize(ACCEPT_QUEUE);
        try {
            connector.open();
        } catch (IOException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            String reason = cause instanceof UnresolvedAddressException ? "the host is not known" : cause.getMessage();
            throw new IOException("The REST API cannot listen on " + describe(address) + ": " + reason, e);
        }
        server.addConnector(connector);
        LifeCycle.start(connector);
        server.manage(connector);
        current = new Open(address, connector);
        announce(address.host(), connector.getLocalPort());
    }

    private void announce(String host, int port) {
        Path file = launch.home().resolve("data/http.url");
        try {
            String reachable = InetAddress.getByName(host).isAnyLocalAddress() ? "127.0.0.1" : host;
            String url = "http://" + new HostPort(reachable, port);
            LOG.info("Listening on {}", url);
            new LocalDisk().replace(file, (url + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            // A hub on a full disk must still serve reads.
            events.warn(Events.HUB, "Commands need --url, since " + file + " cannot be written: " + e.getMessage());
        }
    }

    private static String describe(HubSettings.Http address) {
        return HostPort.normalizeHost(address.host()) + ":" + address.port();
    }

    private static HttpConfiguration protocol() {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        // A name in a path may hold any character, and no path here is a file's.
        http.setUriCompliance(UriCompliance.DEFAULT.with(
                "names",
                UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
                UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
                UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS));
        http.addCustomizer((request, replyHeaders) -> {
            replyHeaders.put("X-Content-Type-Options", "nosniff");
            return request.getHttpURI().getPath().equals("/api/publish") ? withoutContentType(request) : request;
        });
        return http;
    }

    /** Jersey refuses a content type that is malformed, and a payload's does not matter. */
    private static Request withoutContentType(Request request) {
        HttpFields headers = HttpFields.build(request.getHeaders())
                .remove(HttpHeader.CONTENT_TYPE)
                .asImmutable();
        return new Request.Wrapper(request) {
            @Override
            public HttpFields getHeaders() {
                return headers;
            }
        };
    }
}
