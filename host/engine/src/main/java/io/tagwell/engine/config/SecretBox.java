package io.tagwell.engine.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts secrets for the files: {@code tagwell-secret:1:}, then in Base64 a 12-byte nonce, the AES-256-GCM
 * ciphertext and its tag. The key file holds {@code tagwell-key:1:} and the key in Base64. It is made on first use.
 */
final class SecretBox {
    private static final String ANY_VERSION = "tagwell-secret:";
    private static final String PREFIX = ANY_VERSION + "1:";
    private static final String KEY_PREFIX = "tagwell-key:1:";
    private static final int KEY_BYTES = 32;
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final ConfigFile keyFile;

    SecretBox(ConfigFile keyFile) {
        this.keyFile = keyFile;
    }

    static boolean isEncrypted(String text) {
        return text.startsWith(ANY_VERSION);
    }

    static List<String> encryptedIn(JsonNode stored) {
        return Trees.leaves(stored, List.of()).values().stream()
                .map(JsonNode::asText)
                .filter(SecretBox::isEncrypted)
                .toList();
    }

    synchronized String encrypt(String secret) throws IOException {
        if (!keyFile.exists()) {
            keyFile.write(KEY_PREFIX + Base64.getEncoder().encodeToString(random(KEY_BYTES)) + "\n");
        }
        try {
            byte[] nonce = random(NONCE_BYTES);
            byte[] sealed = cipher(Cipher.ENCRYPT_MODE, nonce).doFinal(secret.getBytes(UTF_8));
            ByteBuffer stored =
                    ByteBuffer.allocate(NONCE_BYTES + sealed.length).put(nonce).put(sealed);
            return PREFIX + Base64.getEncoder().encodeToString(stored.array());
        } catch (UnreadableException e) {
            throw ConfigFile.mendFirst(e.in(ConfigFile.SECRET_KEY));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java has AES-GCM", e);
        }
    }

    /** Puts the encrypted form in place of the secret at each of these paths. */
    void encryptAll(Collection<List<String>> paths, JsonNode record) throws IOException {
        for (List<String> path : paths) {
            Trees.put(
                    record,
                    path,
                    TextNode.valueOf(encrypt(Trees.at(record, path).asText())));
        }
    }

    /** Puts each secret in place of its encrypted form. */
    void decryptAll(List<Setting<?>> declared, JsonNode record, Problems problems) {
        Fields.secretTexts(declared, record).forEach((path, value) -> {
            if (SecretBox.isEncrypted(value.asText())) {
                decrypt(value.asText(), Trees.text(path), problems)
                        .ifPresent(secret -> Trees.put(record, path, TextNode.valueOf(secret)));
            }
        });
    }

    /** Gives nothing, and reports why, if the secret cannot be had. */
    Optional<String> decrypt(String text, String path, Problems problems) {
        if (!text.startsWith(PREFIX)) {
            problems.error(path, "This secret was encrypted by a newer version of Tagwell. Give it again");
            return Optional.empty();
        }
        try {
            byte[] stored = Base64.getDecoder().decode(text.substring(PREFIX.length()));
            if (stored.length < NONCE_BYTES + TAG_BYTES) {
                throw new GeneralSecurityException("Cut short");
            }
            Cipher cipher = cipher(Cipher.DECRYPT_MODE, Arrays.copyOf(stored, NONCE_BYTES));
            return Optional.of(new String(cipher.doFinal(stored, NONCE_BYTES, stored.length - NONCE_BYTES), UTF_8));
        } catch (UnreadableException e) {
            problems.error(path, "This secret cannot be decrypted. " + e.in(ConfigFile.SECRET_KEY));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            problems.error(
                    path,
                    "This secret is damaged, or was encrypted with another " + ConfigFile.SECRET_KEY
                            + ". Give it again");
        }
        return Optional.empty();
    }

    private Cipher cipher(int mode, byte[] nonce) throws GeneralSecurityException, UnreadableException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, new SecretKeySpec(key(), "AES"), new GCMParameterSpec(TAG_BYTES * 8, nonce));
        return cipher;
    }

    private byte[] key() throws UnreadableException {
        String text = new String(keyFile.read(), UTF_8).strip();
        if (!text.matches(KEY_PREFIX + "[A-Za-z0-9+/]{43}=")) {
            throw new UnreadableException("", "The key is damaged, or was made by a newer version of Tagwell");
        }
        return Base64.getDecoder().decode(text.substring(KEY_PREFIX.length()));
    }

    private static byte[] random(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }
}
