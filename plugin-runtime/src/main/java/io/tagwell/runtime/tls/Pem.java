package io.tagwell.runtime.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tagwell.api.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.jce.provider.BouncyCastleProvider;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcePEMDecryptorProviderBuilder;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.bouncycastle.pkcs.PKCSException;
import org.bouncycastle.pkcs.jcajce.JcePKCSPBEInputDecryptorProviderBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Reads certificates and keys, each from PEM text or the path of a PEM file. What was given may be a key, even in a
 * certificate's place, so a failure quotes none of it and carries no cause that might.
 */
public final class Pem {
    /** A certificate chain, leaf first, and the leaf's key. */
    public record Identity(List<X509Certificate> chain, PrivateKey key) {
        @Override
        public String toString() {
            return "Identity[" + chain.get(0).getSubjectX500Principal() + "]";
        }
    }

    private static final int MAX_FILE_BYTES = 4 << 20;
    private static final Pattern ARMOUR = Pattern.compile("-----(BEGIN|END) [A-Z0-9 ]{1,40}-----");
    private static final Pattern ESCAPED_LINE_END = Pattern.compile("\\\\[rn]");

    private Pem() {}

    /**
     * Every certificate that is there, in order: at least one.
     *
     * @param what its name in a message, such as {@code CA certificate}
     */
    public static List<X509Certificate> certificates(String textOrPath, String what) throws SetupException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (Object block : blocks(textOrPath, what)) {
            if (block instanceof X509CertificateHolder holder) {
                try {
                    certificates.add(new JcaX509CertificateConverter().getCertificate(holder));
                } catch (CertificateException e) {
                    throw damaged(what);
                }
            }
        }
        if (certificates.isEmpty()) {
            throw new SetupException("The " + what + " has no BEGIN CERTIFICATE block: it must be in PEM form");
        }
        return List.copyOf(certificates);
    }

    /** Reads a chain and its key, which may be PKCS#8, PKCS#1 or SEC 1, and encrypted or not. */
    public static Identity identity(String certificate, String key, @Nullable String password) throws SetupException {
        List<X509Certificate> chain = certificates(certificate, "certificate");
        PrivateKey privateKey = privateKey(key, password);
        if (!belongTogether(privateKey, chain.get(0))) {
            throw new SetupException("The private key does not belong to the first certificate, "
                    + chain.get(0).getSubjectX500Principal());
        }
        return new Identity(chain, privateKey);
    }

    public static PrivateKey privateKey(String textOrPath, @Nullable String password) throws SetupException {
        for (Object block : blocks(textOrPath, "private key")) {
            PrivateKeyInfo key = null;
            if (block instanceof PrivateKeyInfo plain) {
                key = plain;
            } else if (block instanceof PEMKeyPair pair) {
                key = pair.getPrivateKeyInfo();
            } else if (block instanceof PKCS8EncryptedPrivateKeyInfo || block instanceof PEMEncryptedKeyPair) {
                key = decrypt(block, password);
            }
            if (key != null) {
                try {
                    return new JcaPEMKeyConverter().getPrivateKey(key);
                } catch (IOException e) {
                    throw new SetupException("The private key is damaged, or of a kind that Java cannot use");
                }
            }
        }
        throw new SetupException("The private key has no BEGIN PRIVATE KEY block: it must be in PEM form");
    }

    private static PrivateKeyInfo decrypt(Object block, @Nullable String password) throws SetupException {
        if (password == null) {
            throw new SetupException("The private key is encrypted, and no password is given for it");
        }
        // Never registered: that would change every other library's cryptography, and pin this bundle's class loader.
        Provider provider = new BouncyCastleProvider();
        try {
            if (block instanceof PEMEncryptedKeyPair pair) {
                return pair.decryptKeyPair(new JcePEMDecryptorProviderBuilder()
                                .setProvider(provider)
                                .build(password.toCharArray()))
                        .getPrivateKeyInfo();
            }
            return ((PKCS8EncryptedPrivateKeyInfo) block)
                    .decryptPrivateKeyInfo(new JcePKCSPBEInputDecryptorProviderBuilder()
                            .setProvider(provider)
                            .build(password.toCharArray()));
        } catch (IOException | PKCSException | RuntimeException e) {
            throw new SetupException("The private key cannot be decrypted: its password is probably wrong");
        }
    }

    private static boolean belongTogether(PrivateKey key, X509Certificate certificate) throws SetupException {
        String algorithm = switch (key.getAlgorithm()) {
            case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
            case "EC" -> "SHA256withECDSA";
            default -> key.getAlgorithm();
        };
        try {
            Signature signature = Signature.getInstance(algorithm);
            signature.initSign(key);
            signature.update(certificate.getSignature());
            byte[] proof = signature.sign();
            try {
                signature.initVerify(certificate.getPublicKey());
                signature.update(certificate.getSignature());
                return signature.verify(proof);
            } catch (InvalidKeyException | SignatureException ofAnotherKind) {
                return false;
            }
        } catch (GeneralSecurityException e) {
            throw new SetupException("Java cannot sign with this " + key.getAlgorithm() + " private key");
        }
    }

    private static List<Object> blocks(String textOrPath, String what) throws SetupException {
        String text = textOrPath.contains("-----BEGIN") ? textOrPath : read(textOrPath.strip(), what);
        List<Object> blocks = new ArrayList<>();
        try (PEMParser parser = new PEMParser(new StringReader(inLines(text)))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                blocks.add(block);
            }
        } catch (IOException | RuntimeException e) {
            throw damaged(what);
        }
        return blocks;
    }

    /** Undoes what pasting does to PEM: indentation, and line ends that are lost or spelt with a backslash. */
    private static String inLines(String text) {
        String unescaped = ESCAPED_LINE_END.matcher(text).replaceAll("\n");
        return ARMOUR.matcher(unescaped)
                .replaceAll("\n$0\n")
                .lines()
                .map(String::strip)
                .collect(Collectors.joining("\n"));
    }

    private static String read(String path, String what) throws SetupException {
        if (!isFile(path)) {
            throw new SetupException("The " + what
                    + " is neither PEM text, which starts with -----BEGIN, nor the path of a file that exists");
        }
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new SetupException("The " + what + "'s file is larger than the limit of 4 MiB");
            }
            return new String(bytes, ISO_8859_1);
        } catch (IOException e) {
            throw new SetupException("The " + what + "'s file cannot be read: check that the hub's user may read it");
        }
    }

    private static boolean isFile(String path) {
        try {
            return Files.isRegularFile(Path.of(path));
        } catch (InvalidPathException notAPath) {
            return false;
        }
    }

    private static SetupException damaged(String what) {
        return new SetupException("The " + what + " is cut short or damaged, or has a PEM block of an unknown kind");
    }
}
