package io.tagwell.runtime.tls;

import io.tagwell.api.SetupException;
import io.tagwell.api.TlsMaterial;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Builds TLS contexts. Only {@link Pem} touches BouncyCastle, which is therefore not loaded until PEM is given. */
public final class PemTls {
    /** The key stores here never leave memory. */
    private static final char[] NO_PASSWORD = {};

    private PemTls() {}

    /**
     * A client's context. It trusts the system's authorities and the given certificates, each of which may be a root,
     * an intermediate or the server's own. The JDK's trust manager does the checking, so a socket that asks for
     * endpoint identification has the host name verified whichever certificate vouches for the server.
     *
     * @throws SetupException if a certificate or key cannot be read, or they do not belong together
     */
    public static SSLContext client(TlsMaterial material) throws SetupException {
        String authority = given(material.authority());
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            TrustManager[] trust = authority == null ? null : trusting(authority);
            context.init(
                    presenting(material),
                    material.skipVerification() ? new TrustManager[] {new TrustAnyServer()} : trust,
                    null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new SetupException("TLS cannot be set up: " + e.getMessage(), e);
        }
    }

    /** A server's context. It takes client certificates from these authorities alone, never from the system's. */
    public static SSLContext server(Pem.Identity identity, List<X509Certificate> clientAuthorities)
            throws SetupException, GeneralSecurityException, IOException {
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(presenting(identity), trustingOnly(clientAuthorities), null);
        return context;
    }

    private static TrustManager[] trusting(String authority)
            throws SetupException, GeneralSecurityException, IOException {
        List<X509Certificate> anchors = new ArrayList<>(Pem.certificates(authority, "CA certificate"));
        for (TrustManager system : trustManagers(null)) {
            if (system instanceof X509TrustManager x509) {
                Collections.addAll(anchors, x509.getAcceptedIssuers());
            }
        }
        return trustingOnly(anchors);
    }

    private static TrustManager[] trustingOnly(List<X509Certificate> anchors)
            throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (int i = 0; i < anchors.size(); i++) {
            store.setCertificateEntry("anchor-" + i, anchors.get(i));
        }
        return trustManagers(store);
    }

    private static TrustManager[] trustManagers(@Nullable KeyStore anchors) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(anchors);
        return factory.getTrustManagers();
    }

    private static KeyManager[] presenting(TlsMaterial material)
            throws SetupException, GeneralSecurityException, IOException {
        String certificate = given(material.certificate());
        String key = given(material.key());
        if (certificate == null && key == null) {
            return new KeyManager[0];
        }
        if (certificate == null || key == null) {
            throw new SetupException("A client certificate and its private key go together, but the "
                    + (key == null ? "key" : "certificate") + " is missing");
        }
        return presenting(Pem.identity(certificate, key, material.keyPassword()));
    }

    private static KeyManager[] presenting(Pem.Identity identity)
            throws SetupException, GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        try {
            store.setKeyEntry(
                    "identity", identity.key(), NO_PASSWORD, identity.chain().toArray(X509Certificate[]::new));
        } catch (KeyStoreException e) {
            throw new SetupException("The certificates are not a chain: each must be followed by its issuer's", e);
        }
        KeyManagerFactory factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, NO_PASSWORD);
        return factory.getKeyManagers();
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static @Nullable String given(@Nullable String text) {
        return text == null || text.isBlank() ? null : text;
    }
}
