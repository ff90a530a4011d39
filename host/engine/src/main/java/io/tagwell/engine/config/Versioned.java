package io.tagwell.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/** A view of a record or of the settings, and the version that a {@link Precondition} knows it by. */
public record Versioned(ObjectNode view, String version) {
    private static final int VERSION_BYTES = 16;

    /**
     * A secret counts only in its encrypted form. A hash over one that the file has in plain text would let a viewer
     * try guesses against it.
     */
    static Versioned of(ObjectNode view, List<String> encryptedSecrets) {
        return new Versioned(view, versionOf((view.toString() + encryptedSecrets).getBytes(UTF_8)));
    }

    public static String versionOf(byte[] content) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content), 0, VERSION_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }
}
