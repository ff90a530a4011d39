package io.tagwell.engine.tls;

import io.tagwell.api.SetupException;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.config.TlsFiles;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.threads.Threads;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.runtime.tls.PemTls;
import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateParsingException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * TLS for the hub's listeners. They ask for an engine for each connection, so a renewed certificate reaches the next
 * one, and no session that was begun under other authorities is resumed. Thread-safe.
 */
public final class ServerTls implements AutoCloseable {
    private static final Duration POLL = Duration.ofSeconds(2);
    private static final Duration WARN_BEFORE = Duration.ofDays(30);

    /** @param inputs equal for as long as a new reading would give the same */
    private record Served(
            SSLContext context,
            X509Certificate certificate,
            CertificateStatus status,
            @Nullable String authorityPem,
            List<Object> inputs) {}

    private final Path home;
    private final Disk disk;
    private final Events events;
    private final Clock clock;
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(Threads.named("tls-watcher"));

    private HubSettings settings;
    private volatile @Nullable Served served;
    private volatile @Nullable String fault;

    private ServerTls(Path home, Disk disk, HubSettings settings, Events events, Clock clock) {
        this.home = home;
        this.disk = disk;
        this.settings = settings;
        this.events = events;
        this.clock = clock;
    }

    /** @throws IOException if TLS is enabled and cannot be served */
    public static ServerTls open(Path home, Disk disk, HubSettings settings, Events events, Clock clock)
            throws IOException {
        ServerTls tls = new ServerTls(home, disk, settings, events, clock);
        try {
            tls.load();
        } catch (SetupException | GeneralSecurityException e) {
            throw new IOException("Tls:Enabled is true, but TLS cannot be served: " + e.getMessage(), e);
        }
        return tls;
    }

    /** Starts looking for renewed files, and renewing the hub's own certificate. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task catches what it throws, and ends with the executor.
    public void watch() {
        watcher.scheduleWithFixedDelay(this::refresh, POLL.toMillis(), POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Puts new settings in force. If their files are faulty, the certificate in service stays. */
    public synchronized void apply(HubSettings changed) {
        settings = changed;
        refresh();
    }

    /**
     * The server's side of one MQTT connection, which demands a client certificate under {@code Tls:ClientCaFile}.
     *
     * @throws SSLException if no certificate is in service
     */
    public SSLEngine newMqttEngine() throws SSLException {
        return newEngine(true);
    }

    /** The server's side of one HTTPS connection. */
    public SSLEngine newHttpsEngine() throws SSLException {
        return newEngine(false);
    }

    /** Empty while TLS is off, or has been turned on with faulty files. */
    public Optional<CertificateStatus> certificate() {
        return Optional.ofNullable(served).map(Served::status);
    }

    /** The certificate of the hub's own authority as PEM, while that is the one for devices to trust. */
    public Optional<String> authorityPem() {
        return Optional.ofNullable(served).map(Served::authorityPem);
    }

    public List<String> warnings() {
        Instant now = clock.instant();
        Optional<String> expiry = certificate()
                .map(CertificateStatus::expires)
                .filter(now.plus(WARN_BEFORE)::isAfter)
                .map(expires -> "The TLS certificate " + (now.isAfter(expires) ? "expired" : "expires") + " at "
                        + expires + ".");
        return Stream.concat(Stream.ofNullable(fault), expiry.stream()).toList();
    }

    @Override
    public void close() {
        watcher.shutdown();
    }

    synchronized void refresh() {
        try {
            load();
            fault = null;
        } catch (SetupException | IOException | GeneralSecurityException | RuntimeException | Error e) {
            String message = (served == null
                            ? "TLS cannot be served: "
                            : "The former TLS certificate and client authorities stay in service: ")
                    + e.getMessage();
            if (!message.equals(fault)) {
                events.warn(Events.HUB, message);
            }
            fault = message;
        }
    }

    private SSLEngine newEngine(boolean checkClients) throws SSLException {
        Served now = served;
        if (now == null) {
            throw new SSLException("No TLS certificate is in service");
        }
        SSLEngine engine = now.context().createSSLEngine();
        engine.setUseClientMode(false);
        engine.setEnabledProtocols(new String[] {"TLSv1.3", "TLSv1.2"});
        engine.setNeedClientAuth(checkClients && now.status().clientCertificates());
        return engine;
    }

    private void load() throws SetupException, IOException, GeneralSecurityException {
        HubSettings.Tls tls = settings.tls();
        if (!tls.enabled()) {
            served = null;
            return;
        }
        Instant now = clock.instant();
        Set<String> names = tls.certFile() == null ? HostNames.of(settings) : Set.of();
        List<Object> inputs = List.of(
                tls,
                names,
                now.truncatedTo(ChronoUnit.DAYS),
                stamp(tls.certFile()),
                stamp(tls.keyFile()),
                stamp(tls.clientCaFile()));
        Served before = served;
        if (before != null && before.inputs().equals(inputs)) {
            return;
        }
        List<X509Certificate> clientAuthorities = TlsFiles.clientAuthorities(home, tls);
        Pem.Identity identity = TlsFiles.identity(home, tls).orElse(null);
        String authorityPem = null;
        if (identity == null) {
            Authority authority = Authority.open(home.resolve("config/tls"), disk, now);
            identity = authority.serverIdentity(names, now);
            authorityPem = authority.certificatePem();
        }
        X509Certificate certificate = identity.chain().get(0);
        if (before != null && isValid(before.certificate(), now) && !isValid(certificate, now)) {
            throw new SetupException("The new certificate is valid only from "
                    + certificate.getNotBefore().toInstant() + " to "
                    + certificate.getNotAfter().toInstant());
        }
        CertificateStatus status = describe(certificate, authorityPem != null, !clientAuthorities.isEmpty());
        served = new Served(PemTls.server(identity, clientAuthorities), certificate, status, authorityPem, inputs);
        if (before == null || !before.certificate().equals(certificate)) {
            events.info(
                    Events.HUB,
                    "TLS is served as " + status.subject() + " for " + status.names() + ", valid until "
                            + status.expires());
        }
    }

    /** Changes when the file is written or replaced. One that is missing is left for the reading to name. */
    private Object stamp(@Nullable String name) throws IOException {
        if (name == null || !Files.exists(home.resolve(name))) {
            return "";
        }
        return Files.readAttributes(home.resolve(name), "lastModifiedTime,size,fileKey");
    }

    static CertificateStatus describe(X509Certificate certificate, boolean ownAuthority, boolean clientCertificates)
            throws CertificateParsingException {
        return new CertificateStatus(
                certificate.getSubjectX500Principal().getName(),
                names(certificate),
                certificate.getNotAfter().toInstant(),
                ownAuthority,
                clientCertificates);
    }

    static boolean isValid(X509Certificate certificate, Instant now) {
        return !now.isBefore(certificate.getNotBefore().toInstant())
                && !now.isAfter(certificate.getNotAfter().toInstant());
    }

    private static List<String> names(X509Certificate certificate) throws CertificateParsingException {
        return Stream.ofNullable(certificate.getSubjectAlternativeNames())
                .flatMap(Collection::stream)
                .map(entry -> entry.get(1))
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
    }
}
