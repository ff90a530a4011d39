package io.tagwell.engine.config;

import io.tagwell.api.SetupException;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.runtime.tls.Pem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;

/** Reads the files that the {@code Tls} section names. */
public final class TlsFiles {
    private TlsFiles() {}

    /** The server's certificate and key, if files are given for them. */
    public static Optional<Pem.Identity> identity(Path home, HubSettings.Tls tls) throws SetupException {
        String certificate = tls.certFile();
        String key = tls.keyFile();
        if (certificate == null || key == null) {
            return Optional.empty();
        }
        return Optional.of(Pem.identity(existing(home, certificate), existing(home, key), null));
    }

    /** Empty unless clients must present certificates. */
    public static List<X509Certificate> clientAuthorities(Path home, HubSettings.Tls tls) throws SetupException {
        String file = tls.clientCaFile();
        return file == null ? List.of() : Pem.certificates(existing(home, file), "client CA certificate");
    }

    static List<Problem> check(Path home, HubSettings.Tls tls) {
        try {
            if (tls.enabled()) {
                identity(home, tls);
                clientAuthorities(home, tls);
            }
            return List.of();
        } catch (SetupException e) {
            return List.of(new Problem("Tls", String.valueOf(e.getMessage()), true));
        }
    }

    private static String existing(Path home, String name) throws SetupException {
        Path file = home.resolve(name);
        if (!Files.isRegularFile(file)) {
            throw new SetupException("There is no file " + file);
        }
        return file.toString();
    }
}
