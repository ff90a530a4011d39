package io.tagwell.engine.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.SetupException;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The hub's own certificate authority, in {@code config/tls}. A certificate and its key share a file, so that a crash
 * cannot part them. Keys are RSA, which the oldest devices know too.
 */
final class Authority {
    private static final Duration AUTHORITY_LIFE = Duration.ofDays(30 * 365);
    private static final Duration SERVER_LIFE = Duration.ofDays(365);
    private static final Duration RENEW_BEFORE = Duration.ofDays(60);

    /** Devices' clocks run behind, or in the wrong zone. */
    private static final Duration BACKDATING = Duration.ofDays(2);

    private static final Logger LOG = LoggerFactory.getLogger(Authority.class);
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path folder;
    private final Disk disk;
    private final Pem.Identity own;

    private Authority(Path folder, Disk disk, Pem.Identity own) {
        this.folder = folder;
        this.disk = disk;
        this.own = own;
    }

    /** Makes the authority if there is none. A damaged one is never replaced: every device trusts it. */
    static Authority open(Path folder, Disk disk, Instant now)
            throws SetupException, IOException, GeneralSecurityException {
        Path file = folder.resolve("ca.key");
        if (!disk.exists(file)) {
            disk.createDirectories(folder);
            disk.replace(file, pem(newAuthority(now)));
        }
        Authority authority;
        try {
            authority = new Authority(folder, disk, read(file));
        } catch (SetupException e) {
            throw new SetupException(
                    file + ": " + e.getMessage()
                            + ". Restore it, or delete it and give every device the new authority's certificate",
                    e);
        }
        Path copy = folder.resolve("ca.crt");
        byte[] certificate = authority.certificatePem().getBytes(UTF_8);
        if (!disk.exists(copy) || !Arrays.equals(Files.readAllBytes(copy), certificate)) {
            disk.replace(copy, certificate);
        }
        return authority;
    }

    String certificatePem() throws IOException {
        return pem(List.of(certificate()));
    }

    /** The saved certificate while it covers these names and has long to run; else a new one. */
    Pem.Identity serverIdentity(Set<String> names, Instant now) throws IOException, GeneralSecurityException {
        GeneralName[] wanted = names.stream()
                .map(name ->
                        new GeneralName(IPAddress.isValid(name) ? GeneralName.iPAddress : GeneralName.dNSName, name))
                .distinct()
                .toArray(GeneralName[]::new);
        Path file = folder.resolve("server.key");
        try {
            Pem.Identity saved = read(file);
            X509Certificate certificate = saved.chain().get(0);
            certificate.verify(certificate().getPublicKey());
            certificate.checkValidity(Date.from(now));
            certificate.checkValidity(Date.from(now.plus(RENEW_BEFORE)));
            GeneralNames covered = GeneralNames.fromExtensions(
                    new JcaX509CertificateHolder(certificate).getExtensions(), Extension.subjectAlternativeName);
            if (covered != null && List.of(covered.getNames()).containsAll(List.of(wanted))) {
                return saved;
            }
        } catch (SetupException | GeneralSecurityException e) {
            LOG.debug("The saved server certificate will not do: {}", e.getMessage());
        }
        Pem.Identity issued = issue(new GeneralNames(wanted), now);
        disk.replace(file, pem(issued));
        return issued;
    }

    private X509Certificate certificate() {
        return own.chain().get(0);
    }

    private Pem.Identity issue(GeneralNames names, Instant now) throws IOException, GeneralSecurityException {
        KeyPair keys = newKeys(2048);
        X509v3CertificateBuilder draft = draft(
                        certificate().getSubjectX500Principal(),
                        new X500Principal("CN=Tagwell"),
                        keys.getPublic(),
                        now,
                        SERVER_LIFE)
                .addExtension(
                        Extension.authorityKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils()
                                .createAuthorityKeyIdentifier(certificate().getPublicKey()))
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
                .addExtension(
                        Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature | KeyUsage.keyEncipherment))
                .addExtension(Extension.extendedKeyUsage, false, new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
                .addExtension(Extension.subjectAlternativeName, false, names);
        return new Pem.Identity(List.of(sign(draft, own.key())), keys.getPrivate());
    }

    private static Pem.Identity newAuthority(Instant now) throws IOException, GeneralSecurityException {
        KeyPair keys = newKeys(3072);
        // A device that trusts several hubs tells their authorities apart by name.
        X500Principal name = new X500Principal("CN=Tagwell CA " + HexFormat.of().toHexDigits(RANDOM.nextInt()));
        X509v3CertificateBuilder draft = draft(name, name, keys.getPublic(), now, AUTHORITY_LIFE)
                .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
                .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign | KeyUsage.cRLSign));
        return new Pem.Identity(List.of(sign(draft, keys.getPrivate())), keys.getPrivate());
    }

    private static X509v3CertificateBuilder draft(
            X500Principal issuer, X500Principal subject, PublicKey key, Instant now, Duration life)
            throws IOException, GeneralSecurityException {
        return new JcaX509v3CertificateBuilder(
                        issuer,
                        new BigInteger(127, RANDOM),
                        Date.from(now.minus(BACKDATING)),
                        Date.from(now.plus(life)),
                        subject,
                        key)
                .addExtension(
                        Extension.subjectKeyIdentifier,
                        false,
                        new JcaX509ExtensionUtils().createSubjectKeyIdentifier(key));
    }

    private static X509Certificate sign(X509v3CertificateBuilder draft, PrivateKey key)
            throws GeneralSecurityException {
        try {
            return new JcaX509CertificateConverter()
                    .getCertificate(draft.build(new JcaContentSignerBuilder("SHA256withRSA").build(key)));
        } catch (OperatorCreationException e) {
            throw new GeneralSecurityException("The authority's key cannot sign: " + e.getMessage(), e);
        }
    }

    private static KeyPair newKeys(int bits) throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(bits);
        return generator.generateKeyPair();
    }

    private static Pem.Identity read(Path file) throws SetupException {
        return Pem.identity(file.toString(), file.toString(), null);
    }

    private static byte[] pem(Pem.Identity identity) throws IOException {
        return pem(List.of(identity.chain().get(0), identity.key())).getBytes(UTF_8);
    }

    private static String pem(List<Object> blocks) throws IOException {
        StringWriter text = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
            for (Object block : blocks) {
                writer.writeObject(block);
            }
        }
        return text.toString();
    }
}
