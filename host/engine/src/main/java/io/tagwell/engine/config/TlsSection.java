package io.tagwell.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.settings.Problem;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code Tls} section of {@code settings.config}: its keys, how they are read, and which faults bear on it. */
final class TlsSection {
    private static final Setting<Boolean> ENABLED =
            Setting.flag("Enabled", false).help("Opens the encrypted listeners.");
    private static final Setting<String> CERT_FILE =
            Setting.text("CertFile").help("The certificate chain, as a PEM file.");
    private static final Setting<String> KEY_FILE = Setting.text("KeyFile").help("Its private key, as a PEM file.");
    private static final Setting<String> CLIENT_CA_FILE =
            Setting.text("ClientCaFile").help("The authority for client certificates, as a PEM file.");
    static final Setting<Settings> KEYS = Setting.group("Tls", List.of(ENABLED, CERT_FILE, KEY_FILE, CLIENT_CA_FILE));

    /** The keys that bear on encryption, and their usual misspellings. */
    private static final Pattern MENTION =
            Pattern.compile("tls|tsl|ssl|disableplain|plaintext", Pattern.CASE_INSENSITIVE);

    private TlsSection() {}

    static HubSettings.Tls read(Settings section, Problems problems) {
        HubSettings.Tls tls = new HubSettings.Tls(
                section.get(ENABLED),
                path(section, CERT_FILE, problems),
                path(section, KEY_FILE, problems),
                path(section, CLIENT_CA_FILE, problems));
        if ((tls.certFile() == null) != (tls.keyFile() == null)) {
            problems.error("Tls", "Give both CertFile and KeyFile, or neither");
        }
        if (!tls.enabled() && (tls.certFile() != null || tls.clientCaFile() != null)) {
            problems.warning("Tls:Enabled", "The certificate files are not used until this is true");
        }
        return tls;
    }

    static boolean concernsEncryption(Problem problem) {
        return problem.error() && MENTION.matcher(problem.path()).find();
    }

    /** Whether a file that does not parse may be asking for encryption. */
    static boolean mayBeIn(ConfigFile file) {
        try {
            // Without its NULs, ASCII that was saved as UTF-16 reads the same.
            return MENTION.matcher(new String(file.read(), UTF_8).replace("\0", ""))
                    .find();
        } catch (UnreadableException e) {
            return true;
        }
    }

    private static @Nullable String path(Settings section, Setting<String> key, Problems problems) {
        String path = section.find(key).orElse("").strip();
        if (path.contains("-----BEGIN")) {
            problems.error("Tls:" + key.key(), "Give the path of a file here, not its content");
        } else if (path.chars().anyMatch(Character::isISOControl)) {
            problems.error("Tls:" + key.key(), "The path holds a control character: write each backslash twice");
        }
        return path.isEmpty() ? null : path;
    }
}
