package io.tagwell.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.TlsMaterial;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.runtime.tls.PemTls;
import io.tagwell.testkit.TestAuthority.Issued;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Security;
import java.security.interfaces.ECKey;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLServerSocket;
import javax.net.ssl.SSLSocket;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.ECPrivateKey;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PKCS8Generator;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.openssl.jcajce.JceOpenSSLPKCS8EncryptorBuilder;
import org.bouncycastle.openssl.jcajce.JcePEMEncryptorBuilder;
import org.bouncycastle.util.io.pem.PemObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real handshakes on loopback. It is here, and not beside PemTls, for the test authority. */
class PemTlsTest {
    private static final TestAuthority AUTHORITY = new TestAuthority();
    private static final Issued SERVER = AUTHORITY.issue("localhost");
    private static final Issued CLIENT = AUTHORITY.issue("device");
    private static final Provider ENCRYPTION = new BouncyCastleProvider();

    @TempDir
    Path folder;

    private static TlsMaterial trusting(String authority) {
        return new TlsMaterial(authority, null, null, null);
    }

    private static TlsMaterial presenting(String certificate, String key, String password) {
        return new TlsMaterial(AUTHORITY.certificate(), certificate, key, password);
    }

    /** Connects as if to the named host, and returns who the server saw. */
    private static String handshake(Issued server, String host, TlsMaterial client) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        SSLContext serverContext = PemTls.client(presenting(server.certificate(), server.key(), null));
        try (SSLServerSocket listener =
                (SSLServerSocket) serverContext.getServerSocketFactory().createServerSocket(0, 1, loopback)) {
            listener.setNeedClientAuth(client.key() != null);
            FutureTask<String> seen = new FutureTask<>(() -> {
                try (SSLSocket accepted = (SSLSocket) listener.accept()) {
                    accepted.getInputStream().read();
                    return client.key() == null
                            ? "nobody"
                            : accepted.getSession().getPeerPrincipal().getName();
                }
            });
            new Thread(seen).start();
            int port = listener.getLocalPort();
            try (SSLSocket socket = (SSLSocket) PemTls.client(client)
                    .getSocketFactory()
                    .createSocket(new Socket(loopback, port), host, port, true)) {
                SSLParameters parameters = socket.getSSLParameters();
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
                socket.setSSLParameters(parameters);
                socket.getOutputStream().write(1);
                return seen.get();
            }
        }
    }

    @Test
    void theGivenAuthorityIsTrustedForTheRightHostAlone() throws Exception {
        assertThat(handshake(SERVER, "localhost", trusting(AUTHORITY.certificate())))
                .isEqualTo("nobody");
        assertThatThrownBy(() -> handshake(AUTHORITY.issue("other"), "localhost", trusting(AUTHORITY.certificate())))
                .isInstanceOf(SSLHandshakeException.class)
                .hasMessageContaining("localhost");
        assertThatThrownBy(() -> handshake(SERVER, "localhost", trusting(null)))
                .isInstanceOf(SSLHandshakeException.class);
        assertThatThrownBy(() -> handshake(SERVER, "localhost", trusting(new TestAuthority().certificate())))
                .isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void aSelfSignedCertificateIsTrustedForItsOwnHostAlone() throws Exception {
        Issued own = TestAuthority.selfSigned("localhost");
        assertThat(handshake(own, "localhost", trusting(own.certificate()))).isEqualTo("nobody");
        assertThatThrownBy(() -> handshake(own, "127.0.0.1", trusting(own.certificate())))
                .isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void theSystemsAuthoritiesStayTrusted() throws Exception {
        KeyStore system = KeyStore.getInstance("JKS");
        system.load(null, null);
        system.setCertificateEntry(
                "root", Pem.certificates(AUTHORITY.certificate(), "root").get(0));
        try (OutputStream out = Files.newOutputStream(folder.resolve("cacerts"))) {
            system.store(out, "changeit".toCharArray());
        }
        System.setProperty("javax.net.ssl.trustStore", folder.resolve("cacerts").toString());
        try {
            assertThat(handshake(SERVER, "localhost", trusting(new TestAuthority().certificate())))
                    .isEqualTo("nobody");
        } finally {
            System.clearProperty("javax.net.ssl.trustStore");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "RSA,plain",
        "RSA,traditional",
        "RSA,encrypted",
        "RSA,traditional encrypted",
        "EC,plain",
        "EC,traditional",
        "EC,encrypted",
        "Ed25519,plain"
    })
    void everyUsualFormOfKeyIdentifiesTheClient(String algorithm, String form) throws Exception {
        Issued device = AUTHORITY.issueWithKey(algorithm, "device");
        String key = inForm(device, form);
        assertThat(handshake(SERVER, "localhost", presenting(device.certificate(), key, "open sesame")))
                .isEqualTo("CN=device");
        assertThat(Security.getProvider("BC")).isNull();
    }

    @Test
    void pemIsReadHoweverItWasSavedOrPasted() throws Exception {
        String both = CLIENT.certificate() + AUTHORITY.certificate() + CLIENT.key();
        Path file = Files.writeString(folder.resolve("device.pem"), "\uFEFF" + both.replace("\n", "\r\n"));
        for (String given : List.of(
                file + " ",
                both.indent(4),
                both.replace("\n", "\\n"),
                both.replace("\n", " "),
                "Bag Attributes\n" + both)) {
            assertThat(Pem.identity(given, given, null).chain()).hasSize(2);
        }
    }

    @Test
    void faultsNameTheirCauseAndQuoteNoKey() throws Exception {
        String body = CLIENT.key().lines().skip(1).findFirst().orElseThrow();
        String certificate = CLIENT.certificate();
        Map<TlsMaterial, String> faults = Map.of(
                presenting(certificate, SERVER.key(), null), "does not belong",
                presenting(certificate, AUTHORITY.issueWithKey("Ed25519", "x").key(), null), "does not belong",
                presenting(certificate, null, null), "key is missing",
                presenting(certificate, body, null), "neither PEM text",
                presenting(certificate, CLIENT.key().substring(0, 100), null), "cut short",
                presenting(CLIENT.key(), certificate, null), "no BEGIN CERTIFICATE",
                presenting(certificate, certificate, null), "no BEGIN PRIVATE KEY",
                presenting(certificate + SERVER.certificate(), CLIENT.key(), null), "not a chain",
                presenting(certificate, inForm(CLIENT, "encrypted"), null), "no password",
                presenting(certificate, inForm(CLIENT, "encrypted"), "guess"), "probably wrong");
        faults.forEach((material, cause) -> assertThatThrownBy(() -> PemTls.client(material))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining(body));
    }

    @Test
    void withNoMaterialBouncyCastleIsNotNeeded() throws Exception {
        URL[] ours = Stream.of(PemTls.class, TlsMaterial.class)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .toArray(URL[]::new);
        try (URLClassLoader loader = new URLClassLoader(ours, ClassLoader.getPlatformClassLoader())) {
            Class<?> material = loader.loadClass(TlsMaterial.class.getName());
            Object none = material.getConstructors()[0].newInstance(null, null, null, null);
            assertThat(loader.loadClass(PemTls.class.getName())
                            .getMethod("client", material)
                            .invoke(null, none))
                    .isInstanceOf(SSLContext.class);
        }
    }

    private static String inForm(Issued issued, String form) throws Exception {
        PrivateKey key = Pem.identity(issued.certificate(), issued.key(), null).key();
        char[] password = "open sesame".toCharArray();
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            switch (form) {
                case "traditional" -> writer.writeObject(key instanceof ECKey ? sec1(key) : key);
                case "traditional encrypted" ->
                    writer.writeObject(
                            key,
                            new JcePEMEncryptorBuilder("AES-128-CBC")
                                    .setProvider(ENCRYPTION)
                                    .build(password));
                case "encrypted" ->
                    writer.writeObject(new JcaPKCS8Generator(
                            key,
                            new JceOpenSSLPKCS8EncryptorBuilder(PKCS8Generator.AES_256_CBC)
                                    .setProvider(ENCRYPTION)
                                    .setPassword(password)
                                    .build()));
                default -> writer.write(issued.key());
            }
        }
        return text.toString();
    }

    /** SEC 1 names the curve within the key, where the JDK's encoding leaves that to the wrapper. */
    private static PemObject sec1(PrivateKey key) throws IOException {
        PrivateKeyInfo info = PrivateKeyInfo.getInstance(key.getEncoded());
        ECPrivateKey named = new ECPrivateKey(
                256,
                ECPrivateKey.getInstance(info.parsePrivateKey()).getKey(),
                info.getPrivateKeyAlgorithm().getParameters());
        return new PemObject("EC PRIVATE KEY", named.getEncoded());
    }
}
