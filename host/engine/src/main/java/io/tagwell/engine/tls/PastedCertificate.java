package io.tagwell.engine.tls;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.SetupException;
import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.config.Configuration;
import io.tagwell.runtime.tls.Pem;
import io.tagwell.runtime.tls.PemTls;
import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.List;
import java.util.UUID;

/** Saves a certificate and key that were given as text, and makes them the hub's. Thread-safe. */
public final class PastedCertificate {
    private static final String FOLDER = "config/tls/";
    private static final String PREFIX = "pasted-";
    private static final String CERTIFICATE = "certificate";
    private static final String KEY = "key";

    private final Path home;
    private final Disk disk;
    private final Configuration configuration;
    private final Clock clock;

    public PastedCertificate(Path home, Disk disk, Configuration configuration, Clock clock) {
        this.home = home;
        this.disk = disk;
        this.configuration = configuration;
        this.clock = clock;
    }

    /**
     * Both go into one new file, so that the change of settings switches from the old pair to the new in one step.
     * It does not turn TLS on, since that opens ports to the network.
     *
     * @throws ConfigException if the pair cannot be served or the settings cannot be changed; then nothing has changed
     */
    public synchronized CertificateStatus install(String certificate, String key) throws IOException {
        String both = certificate.strip() + "\n" + key.strip() + "\n";
        CertificateStatus status = check(certificate, key, both);
        String name = FOLDER + PREFIX + UUID.randomUUID() + ".pem";
        Path file = home.resolve(name);
        disk.createDirectories(home.resolve(FOLDER));
        disk.replace(file, both.getBytes(UTF_8));
        ObjectNode change = JsonNodeFactory.instance.objectNode();
        change.putObject("Tls").put("CertFile", name).put("KeyFile", name);
        try {
            configuration.settings().change(change);
        } catch (ConfigException e) {
            disk.delete(file);
            throw e;
        }
        for (Path other : disk.list(home.resolve(FOLDER))) {
            if (String.valueOf(other.getFileName()).startsWith(PREFIX) && !other.equals(file)) {
                disk.delete(other);
            }
        }
        return status;
    }

    private CertificateStatus check(String certificate, String key, String both) throws IOException {
        String part = CERTIFICATE;
        try {
            X509Certificate leaf =
                    Pem.certificates(pemText(certificate), CERTIFICATE).get(0);
            if (!ServerTls.isValid(leaf, clock.instant())) {
                throw new SetupException("The certificate is valid only from "
                        + leaf.getNotBefore().toInstant() + " to "
                        + leaf.getNotAfter().toInstant());
            }
            part = KEY;
            Pem.privateKey(pemText(key), null);
            PemTls.server(Pem.identity(both, both, null), List.of());
            return ServerTls.describe(
                    leaf, false, configuration.snapshot().settings().tls().clientCaFile() != null);
        } catch (SetupException | GeneralSecurityException e) {
            throw new ConfigException.Invalid(part, String.valueOf(e.getMessage()));
        }
    }

    /** Anything else would be taken for the path of a file. */
    private static String pemText(String text) throws SetupException {
        if (!text.contains("-----BEGIN")) {
            throw new SetupException("Paste the PEM text, which starts with -----BEGIN");
        }
        return text;
    }
}
