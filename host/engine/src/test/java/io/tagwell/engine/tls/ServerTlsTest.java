package io.tagwell.engine.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.TlsMaterial;
import io.tagwell.engine.config.Configuration;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.runtime.tls.PemTls;
import io.tagwell.store.disk.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerTlsTest {
    private static final String GIVEN = "'Tls':{'Enabled':true,'CertFile':'cert.pem','KeyFile':'key.pem'";

    /** Two unrelated authorities, each with a certificate for localhost. */
    @TempDir
    static Path issued;

    private final List<String> events = new ArrayList<>();
    private Instant now = Instant.now();

    @TempDir
    Path home;

    @BeforeAll
    static void issue() throws Exception {
        for (String name : List.of("one", "two")) {
            Authority.open(issued.resolve(name), new LocalDisk(), Instant.now())
                    .serverIdentity(Set.of("localhost"), Instant.now());
        }
    }

    @Test
    void nothingIsMadeOrServedWhileTlsIsOff() throws IOException {
        ServerTls tls = open("");
        assertThat(tls.certificate()).isEmpty();
        assertThatThrownBy(tls::newMqttEngine).isInstanceOf(SSLException.class);
        assertThat(home).isEmptyDirectory();
    }

    @Test
    void theHubsOwnAuthorityIsMadeOnceAndFollowsNamesAndTime() throws Exception {
        ServerTls tls = open("'Tls':{'Enabled':true}");
        String authority = tls.authorityPem().orElseThrow();
        assertThat(home.resolve("config/tls/ca.crt")).hasContent(authority);
        assertThat(authority).doesNotContain("KEY");
        for (String key : List.of("ca.key", "server.key")) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve("config/tls/" + key))))
                    .isEqualTo("rw-------");
        }
        Certificate first = handshake(tls.newMqttEngine(), trusting(authority), "127.0.0.1");
        assertThat(handshake(open("'Tls':{'Enabled':true}").newHttpsEngine(), trusting(authority), "localhost"))
                .isEqualTo(first);
        assertThatThrownBy(() -> handshake(tls.newMqttEngine(), trusting(authority), "hub.example"))
                .isInstanceOf(SSLException.class);

        tls.apply(settings("'Tls':{'Enabled':true},'Broker':{'PublicHost':'hub.example'}"));
        assertThat(handshake(tls.newMqttEngine(), trusting(authority), "hub.example"))
                .isNotEqualTo(first);

        now = now.plus(Duration.ofDays(310));
        tls.refresh();
        assertThat(tls.certificate().orElseThrow().expires()).isAfter(now.plus(Duration.ofDays(364)));
        assertThat(tls.authorityPem()).contains(authority);
        assertThat(tls.warnings()).isEmpty();
    }

    @Test
    void aRenewalReachesTheNextConnectionAndABadOneLeavesTheOld() throws Exception {
        install("one", "cert.pem", "key.pem");
        ServerTls tls = open(GIVEN + "}");
        assertThat(tls.authorityPem()).isEmpty();
        Certificate old = handshake(tls.newMqttEngine(), trusting(authority("one")), "localhost");

        install("two", "cert.pem");
        tls.refresh();
        tls.refresh();
        assertThat(handshake(tls.newMqttEngine(), trusting(authority("one")), "localhost"))
                .isEqualTo(old);
        assertThat(tls.warnings()).singleElement().asString().contains("does not belong");
        assertThat(events)
                .filteredOn(event -> event.contains("stay in service"))
                .hasSize(1);

        install("two", "key.pem");
        tls.refresh();
        assertThat(handshake(tls.newMqttEngine(), trusting(authority("two")), "localhost"))
                .isNotEqualTo(old);
        assertThat(tls.warnings()).isEmpty();

        Path past = home.resolve("past");
        Files.createDirectories(past);
        Files.copy(issued.resolve("two/ca.key"), past.resolve("ca.key"));
        Authority.open(past, new LocalDisk(), now).serverIdentity(Set.of("localhost"), now.minus(Duration.ofDays(400)));
        install(past.toString(), "cert.pem", "key.pem");
        tls.refresh();
        assertThat(tls.warnings()).singleElement().asString().contains("valid only from");

        now = now.plus(Duration.ofDays(340));
        assertThat(tls.warnings()).anyMatch(warning -> warning.contains("expires at"));
    }

    @Test
    void mqttClientsNeedACertificateFromTheGivenAuthorityAndHttpsClientsNone() throws Exception {
        install("one", "cert.pem", "key.pem");
        Files.copy(issued.resolve("two/ca.crt"), home.resolve("clients.pem"));
        ServerTls tls = open(GIVEN + ",'ClientCaFile':'clients.pem'}");
        assertThat(handshake(tls.newHttpsEngine(), trusting(authority("one")), "localhost"))
                .isNotNull();
        assertThat(handshake(tls.newMqttEngine(), presenting("two"), "localhost"))
                .isNotNull();
        assertThatThrownBy(() -> handshake(tls.newMqttEngine(), presenting("one"), "localhost"))
                .isInstanceOf(SSLException.class);
        assertThatThrownBy(() -> handshake(tls.newMqttEngine(), trusting(authority("one")), "localhost"))
                .isInstanceOf(SSLException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'Tls':{'Enabled':true,'CertFile':'c','KeyFile':'k'}} | There is no file
            {'Tls':{'Enabled':true,'ClientCaFile':'c'}}           | There is no file
            {'Tls':{'Enabled':true,'CertFile':'c'}}               | or neither
            {'Tls':{'Enabled':'ture'}}                            | Tls:Enabled
            {'Tls':{'Enable':true}}                               | Tls:Enable
            {'Tsl':{'Enabled':true}}                              | Tsl
            {'Ssl':{'Enabled':true}}                              | Ssl
            {'Tls':true}                                          | Tls
            {'Tls':{'Enabled':true}                               | line 1
            {'Broker':{'DisablePlaintext':true}}                  | needs Tls:Enabled
            {'Tls':{'Enabled':true},'Broker':{'TlsPort':-1}}      | Broker:TlsPort
            """)
    void theHubDoesNotStartWithoutTheTlsThatWasAskedFor(String text, String fault) throws IOException {
        Files.createDirectories(home.resolve("config"));
        Files.writeString(home.resolve("config/settings.config"), text.replace('\'', '"'));
        assertThatThrownBy(() -> Hub.start(home, Map.of()).close())
                .isInstanceOf(IOException.class)
                .hasMessageContaining(fault);
        assertThat(Configuration.validate(home, Map.of(), new Plugins((kind, severity, subject, message) -> {})))
                .anyMatch(finding -> finding.error() && finding.toString().contains(fault));
    }

    @Test
    void aFaultThatHasNothingToDoWithTlsDoesNotStopTheHub() throws IOException {
        Files.createDirectories(home.resolve("config"));
        Files.writeString(home.resolve("config/settings.config"), "{\"Urls\": 1}");
        try (Hub hub = Hub.start(home, Map.of())) {
            assertThat(hub.warnings()).anyMatch(warning -> warning.contains("Urls"));
        }
    }

    @Test
    void aDamagedAuthorityIsNeverReplaced() throws IOException {
        Path key = Files.writeString(
                Files.createDirectories(home.resolve("config/tls")).resolve("ca.key"), "damaged");
        assertThatThrownBy(() -> open("'Tls':{'Enabled':true}")).hasMessageContaining("Restore it");
        assertThat(key).hasContent("damaged");
    }

    private ServerTls open(String sections) throws IOException {
        return ServerTls.open(
                home,
                new LocalDisk(),
                settings(sections),
                (kind, severity, subject, message) -> events.add(message),
                ((InstantSource) () -> now).withZone(ZoneOffset.UTC));
    }

    private static HubSettings settings(String sections) {
        return HubSettings.parse("{" + sections.replace('\'', '"') + "}");
    }

    private void install(String issuer, String... files) throws IOException {
        for (String file : files) {
            new LocalDisk()
                    .replace(
                            home.resolve(file),
                            Files.readAllBytes(issued.resolve(issuer).resolve("server.key")));
        }
    }

    private static String authority(String name) {
        return issued.resolve(name + "/ca.crt").toString();
    }

    private static SSLContext trusting(String authority) throws SetupException {
        return PemTls.client(new TlsMaterial(authority, null, null, null));
    }

    /** A client whose certificate is the authority's own, since those that it issues are for servers only. */
    private static SSLContext presenting(String issuer) throws Exception {
        String file = issued.resolve(issuer + "/ca.key").toString();
        return PemTls.server(Pem.identity(file, file, null), Pem.certificates(authority("one"), "CA"));
    }

    /** Shakes hands in memory, and gives the certificate that the client saw. */
    private static Certificate handshake(SSLEngine server, SSLContext clientContext, String dialled)
            throws SSLException {
        SSLEngine client = clientContext.createSSLEngine(dialled, 8883);
        client.setUseClientMode(true);
        SSLParameters parameters = client.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        client.setSSLParameters(parameters);
        client.beginHandshake();
        server.beginHandshake();
        ByteBuffer toServer = ByteBuffer.allocate(1 << 16);
        ByteBuffer toClient = ByteBuffer.allocate(1 << 16);
        for (int round = 0; round < 50; round++) {
            step(client, toClient, toServer);
            step(server, toServer, toClient);
        }
        assertThat(server.getHandshakeStatus()).isEqualTo(HandshakeStatus.NOT_HANDSHAKING);
        return client.getSession().getPeerCertificates()[0];
    }

    private static void step(SSLEngine engine, ByteBuffer in, ByteBuffer out) throws SSLException {
        engine.wrap(ByteBuffer.allocate(0), out);
        engine.unwrap(in.flip(), ByteBuffer.allocate(1 << 16));
        in.compact();
        for (Runnable task = engine.getDelegatedTask(); task != null; task = engine.getDelegatedTask()) {
            task.run();
        }
    }
}
