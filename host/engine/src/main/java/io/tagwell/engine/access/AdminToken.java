package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.disk.Disk;
import io.tagwell.store.disk.ReadableFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The administrator's bearer token, from {@code config/admin.token}. Only its digest is kept. */
public final class AdminToken {
    private static final int RANDOM_BYTES = 32;
    private static final int MAX_FILE_BYTES = 4096;

    /** One word that a header can carry, with whatever an editor puts around it. */
    private static final Pattern CONTENT = Pattern.compile("\uFEFF?\\s*+(\\p{Graph}*+)\\s*+");

    private final byte[] digest;

    private AdminToken(String token) {
        this.digest = Secrets.sha256(token);
    }

    /**
     * Reads the token, or makes one in a file that only its owner can read.
     *
     * @throws IOException with a message for the operator, if the file holds no usable token
     */
    public static AdminToken open(Path home, Disk disk) throws IOException {
        Path folder = home.resolve("config");
        Path file = folder.resolve("admin.token");
        if (!disk.exists(file)) {
            disk.createDirectories(folder);
            disk.replace(file, (Secrets.randomHex(RANDOM_BYTES) + "\n").getBytes(UTF_8));
        }
        ByteBuffer bytes = ByteBuffer.allocate(MAX_FILE_BYTES + 1);
        try (ReadableFile in = disk.read(file)) {
            in.read(0, bytes);
        }
        Matcher content = CONTENT.matcher(UTF_8.decode(bytes.flip()));
        if (bytes.limit() > MAX_FILE_BYTES || !content.matches()) {
            throw unusable(file, "must hold one word of ASCII characters, in at most 4,096 bytes");
        }
        if (content.group(1).isEmpty()) {
            throw unusable(file, "is empty");
        }
        return new AdminToken(content.group(1));
    }

    /** The time that this takes tells nothing of the token, not even its length. */
    public boolean matches(String candidate) {
        return MessageDigest.isEqual(digest, Secrets.sha256(candidate));
    }

    private static IOException unusable(Path file, String fault) {
        return new IOException(file + " " + fault + ". Put a token in it, or delete it to have a new one made.");
    }
}
