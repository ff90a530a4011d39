package io.tagwell.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Makes one request at a time, on the caller's thread. It follows no redirect, so credentials go to one address only. */
public final class Transport implements AutoCloseable {
    private static final int MAX_REPLY_BYTES = 4 << 20;

    private final CloseableHttpClient client;
    private final Duration timeout;

    public Transport(SSLContext tls, Duration timeout) {
        this.timeout = timeout;
        Timeout limit = Timeout.of(timeout);
        client = HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setTlsSocketStrategy(
                                new DefaultClientTlsStrategy(tls, HostnameVerificationPolicy.BUILTIN, null))
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(limit)
                                .setSocketTimeout(limit)
                                .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                                .build())
                        .build())
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setResponseTimeout(limit)
                        .setAuthenticationEnabled(false)
                        .setProtocolUpgradeEnabled(false)
                        .build())
                .setRoutePlanner(new SystemDefaultRoutePlanner(ProxySelector.getDefault()))
                .setUserAgent("Tagwell")
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableContentCompression()
                .build();
    }

    /** Tells whether anything listens there, without making a request that the server would have to understand. */
    public void knock(Url url) throws UnavailableException {
        if (!ProxySelector.getDefault().select(url.uri()).get(0).equals(Proxy.NO_PROXY)) {
            return;
        }
        try (Socket socket = new Socket()) {
            URIAuthority authority = URIAuthority.create(url.uri().getRawAuthority());
            int port = authority.getPort() >= 0 ? authority.getPort() : url.isEncrypted() ? 443 : 80;
            socket.connect(new InetSocketAddress(authority.getHostName(), port), (int) timeout.toMillis());
        } catch (IOException | URISyntaxException e) {
            throw unreachable(url, e);
        }
    }

    /** @throws SetupException if the server's certificate is not to be trusted */
    public Reply send(String method, Url url, Map<String, String> headers, byte @Nullable [] body)
            throws UnavailableException, SetupException {
        HttpUriRequestBase request = new HttpUriRequestBase(method, url.uri());
        headers.forEach(request::setHeader);
        if (body != null) {
            request.setEntity(new ByteArrayEntity(body, null));
        }
        try {
            ClassicHttpResponse response = client.executeOpen(null, request, null);
            return new Reply(
                    response.getCode(),
                    startOfBody(response.getEntity()),
                    header(response, "Retry-After"),
                    header(response, "Location"));
        } catch (SSLException e) {
            if (e instanceof SSLPeerUnverifiedException || e.getCause() instanceof CertificateException) {
                throw new SetupException(
                        "The certificate of " + url + " is not trusted: " + e.getMessage()
                                + ". Give its authority as CaCertificate.",
                        e);
            }
            throw unreachable(url, e);
        } catch (IOException e) {
            throw unreachable(url, e);
        } finally {
            // A reply that was read to its end has given its connection back. Closing a longer one would read it all.
            request.cancel();
        }
    }

    private static String startOfBody(@Nullable HttpEntity entity) throws IOException {
        return entity == null ? "" : new String(entity.getContent().readNBytes(MAX_REPLY_BYTES), UTF_8);
    }

    private static @Nullable String header(ClassicHttpResponse response, String name) {
        Header header = response.getFirstHeader(name);
        return header == null ? null : header.getValue();
    }

    private static UnavailableException unreachable(Url url, Exception cause) {
        String why = cause instanceof UnknownHostException
                ? "the host is unknown"
                : Objects.toString(cause.getMessage(), cause.toString());
        return new UnavailableException(url + " cannot be reached: " + why, cause);
    }

    /** Any thread. A request in progress fails. */
    @Override
    public void close() {
        client.close(CloseMode.IMMEDIATE);
    }
}
