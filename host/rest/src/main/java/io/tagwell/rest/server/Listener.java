package io.tagwell.rest.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.engine.tls.ServerTls;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.ListenerState;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.UnresolvedAddressException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpVersion;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One open port, which follows the settings. The plain one's address is in {@code data/http.url}. */
final class Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int ACCEPT_QUEUE = 512;

    /** Room for the 200 topics of a live stream. */
    private static final int MAX_HEADER_BYTES = 64 << 10;

    private record Address(String host, int port) {
        @Override
        public String toString() {
            return HostPort.normalizeHost(host) + ":" + port;
        }
    }

    private record Open(Address address, ServerConnector connector) {}

    private final Server server;
    private final Launch launch;
    private final Events events;
    private final ListenerState state;
    private final @Nullable ServerTls tls;
    private final String scheme;
    private final Consumer<String> onListening;
    private boolean started;
    private @Nullable Address wanted;
    private @Nullable Open current;

    /**
     * @param tls null for plain HTTP
     * @param onListening told each address at which this machine can reach it
     */
    Listener(
            Server server,
            Launch launch,
            Events events,
            ListenerState state,
            @Nullable ServerTls tls,
            Consumer<String> onListening) {
        this.server = server;
        this.launch = launch;
        this.events = events;
        this.state = state;
        this.tls = tls;
        this.onListening = onListening;
        this.scheme = tls == null ? "http" : "https";
    }

    /**
     * The first settings must work. If later ones do not, the listener stays as it is.
     *
     * @return false if the hub has been told to stop, because the first did not
     */
    synchronized boolean follow(HubSettings settings) {
        Address address = addressIn(settings);
        boolean first = !started;
        started = true;
        if (Objects.equals(address, wanted) || !server.isRunning()) {
            return true;
        }
        wanted = address;
        state.clear(scheme);
        Open old = current;
        if (address == null) {
            if (old != null) {
                retire(old.connector());
            }
            current = null;
        } else if (first) {
            return openOrAbort(address);
        } else if (old == null) {
            openOrWarn(address);
        } else if (!old.address().equals(address)) {
            move(old, address);
        }
        return true;
    }

    private @Nullable Address addressIn(HubSettings settings) {
        HubSettings.Http http = settings.http();
        if (tls == null) {
            return new Address(http.host(), http.port());
        }
        return settings.tls().enabled() ? new Address(http.tlsHost(), http.tlsPort()) : null;
    }

    private boolean openOrAbort(Address address) {
        try {
            open(address);
            return true;
        } catch (IOException e) {
            String keys = tls == null ? "Http:Host or Http:Port" : "Http:TlsHost or Http:TlsPort";
            launch.abort(e.getMessage() + ". Change " + keys + " in config/settings.config.");
            return false;
        }
    }

    private void openOrWarn(Address address) {
        try {
            open(address);
        } catch (IOException e) {
            warn(e.getMessage() + ".");
        }
    }

    private void warn(String warning) {
        state.warn(scheme, warning);
        events.error(Events.HUB, warning);
    }

    private void move(Open old, Address address) {
        // Two hosts may overlap, as 0.0.0.0 does with any, so the port must be free first.
        boolean samePort = old.address().port() == address.port();
        if (samePort) {
            retire(old.connector());
        }
        try {
            if (samePort) {
                openOnceReleased(address);
            } else {
                open(address);
                retire(old.connector());
            }
        } catch (IOException e) {
            warn(e.getMessage() + ". It stays on " + old.address() + ".");
            if (samePort) {
                openOrAbort(old.address());
            }
        }
    }

    /** A closed socket keeps its port until the thread that was accepting on it has woken. */
    private void openOnceReleased(Address address) throws IOException {
        Deadline deadline = Deadline.in(Duration.ofSeconds(3));
        while (true) {
            try {
                open(address);
                return;
            } catch (IOException e) {
                if (deadline.passed()) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            }
        }
    }

    /** Requests in progress finish, the one that asked for the move among them. */
    private void retire(ServerConnector connector) {
        var unused = connector.shutdown().thenRunAsync(() -> server.removeConnector(connector), server.getThreadPool());
    }

    private void open(Address address) throws IOException {
        ServerConnector connector = new ServerConnector(server, 1, 1, protocols());
        connector.setHost(address.host());
        connector.setPort(address.port());
        connector.setAcceptQueueSize(ACCEPT_QUEUE);
        try {
            connector.open();
        } catch (IOException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            String reason = cause instanceof UnresolvedAddressException ? "the host is not known" : cause.getMessage();
            throw new IOException("The REST API cannot listen on " + address + ": " + reason, e);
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
            String url = scheme + "://" + new HostPort(reachable, port);
            LOG.info("Listening on {}", url);
            onListening.accept(url);
            if (tls == null) {
                new LocalDisk().replace(file, (url + "\n").getBytes(UTF_8));
            }
        } catch (IOException e) {
            // A hub on a full disk must still serve reads.
            events.warn(Events.HUB, "Commands need --url, since " + file + " cannot be written: " + e.getMessage());
        }
    }

    private ConnectionFactory[] protocols() {
        HttpConfiguration http = protocol();
        if (tls == null) {
            return new ConnectionFactory[] {new HttpConnectionFactory(http)};
        }
        // There is one certificate, and whether it covers the name that was dialled is for the client to judge.
        http.addCustomizer(new SecureRequestCustomizer(false));
        return new ConnectionFactory[] {
            new SslConnectionFactory(new HubTls(tls), HttpVersion.HTTP_1_1.asString()), new HttpConnectionFactory(http)
        };
    }

    private static HttpConfiguration protocol() {
        HttpConfiguration http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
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
