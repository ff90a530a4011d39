package io.tagwell.testkit;

import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.UUID;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.openssl.jcajce.JcaPKCS8Generator;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** A certificate authority that lives as long as a test. Everything that it gives is PEM text, valid for a day. */
public final class TestAuthority {
    /** A certificate for a server or a client, and its unencrypted PKCS#8 key. */
    public record Issued(String certificate, String key) {}

    private final X500Name name = uniqueName("Test authority");
    private final KeyPair keys = newKeys("EC");
    private final String certificate = sign(name, keys, name, keys, List.of());

    /** The authority's own certificate: what the other side must trust. */
    public String certificate() {
        return certificate;
    }

    /** A certificate with an EC key for these host names or IP addresses. The first is also its common name. */
    public Issued issue(String... hosts) {
        return issueWithKey("EC", hosts);
    }

    /** @param algorithm such as {@code RSA}, {@code EC} or {@code Ed25519} */
    public Issued issueWithKey(String algorithm, String... hosts) {
        KeyPair own = newKeys(algorithm);
        return new Issued(sign(new X500Name("CN=" + hosts[0]), own, name, keys, List.of(hosts)), keyText(own));
    }

    /** A certificate that no authority vouches for. */
    public static Issued selfSigned(String... hosts) {
        KeyPair own = newKeys("EC");
        X500Name subject = uniqueName(hosts[0]);
        return new Issued(sign(subject, own, subject, own, List.of(hosts)), keyText(own));
    }

    private static X500Name uniqueName(String commonName) {
        return new X500Name("OU=" + UUID.randomUUID() + ",CN=" + commonName);
    }

    private static KeyPair newKeys(String algorithm) {
        try {
            return KeyPairGenerator.getInstance(algorithm).generateKeyPair();
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException(e);
        }
    }

    /** With no hosts, the certificate is an authority's. */
    private static String sign(X500Name subject, KeyPair own, X500Name issuer, KeyPair issuerKeys, List<String> hosts) {
        Instant now = Instant.now();
        X509v3CertificateBuilder builder = new JcaX509v3CertificateBuilder(
                issuer,
                new BigInteger(96, new SecureRandom()),
                Date.from(now.minus(Duration.ofHours(1))),
                Date.from(now.plus(Duration.ofDays(1))),
                subject,
                own.getPublic());
        try {
            builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(hosts.isEmpty()));
            if (!hosts.isEmpty()) {
                GeneralName[] names = hosts.stream()
                        .map(host -> new GeneralName(
                                IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
                        .toArray(GeneralName[]::new);
                builder.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(names));
            }
            return pem(builder.build(new JcaContentSignerBuilder("SHA256withECDSA").build(issuerKeys.getPrivate())));
        } catch (IOException | OperatorCreationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String keyText(KeyPair keys) {
        try {
            return pem(new JcaPKCS8Generator(keys.getPrivate(), null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String pem(Object content) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            writer.writeObject(content);
        }
        return text.toString();
    }
}
