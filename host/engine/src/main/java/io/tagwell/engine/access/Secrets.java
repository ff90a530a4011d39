package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.HexFormat;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Makes secrets and their stored forms. A made secret is too random to guess, so {@code sha256:<digest>} guards it. A
 * chosen one is {@code pbkdf2-sha256:<rounds>:<salt>:<key>}.
 */
final class Secrets {
    static final SecureRandom RANDOM = new SecureRandom();

    /** Few enough for 10,000 devices with a password each to be back within a minute of a restart. */
    private static final int ROUNDS = 10_000;

    private static final String FAST = "sha256:";
    private static final String SLOW = "pbkdf2-sha256:";
    private static final HexFormat HEX = HexFormat.of();

    private Secrets() {}

    /** Hexadecimal never starts with a dash, and needs no escaping in a form, a URL or a shell. */
    static String randomHex(int bytes) {
        byte[] random = new byte[bytes];
        RANDOM.nextBytes(random);
        return HEX.formatHex(random);
    }

    static String hashOfMade(String secret) {
        return FAST + HEX.formatHex(sha256(secret));
    }

    static String hashOfChosen(String secret) {
        return slowHash(secret, ROUNDS);
    }

    static String slowHash(String secret, int rounds) {
        return slowHash(secret, rounds, randomHex(16));
    }

    /** A hash that nothing matches, and that takes as long to check as any of these rounds. */
    static String unmatchable(int rounds) {
        return SLOW + rounds + ":" + randomHex(16) + ":" + randomHex(32);
    }

    static boolean isOfChosen(String hash) {
        return !hash.startsWith(FAST);
    }

    static boolean matches(String hash, String candidate) {
        String[] parts = hash.split(":", -1);
        String other =
                isOfChosen(hash) ? slowHash(candidate, Integer.parseInt(parts[1]), parts[2]) : hashOfMade(candidate);
        // HMAC pads its key with NULs, so PBKDF2 alone would take a secret with some added.
        return MessageDigest.isEqual(hash.getBytes(UTF_8), other.getBytes(UTF_8)) && candidate.indexOf('\0') < 0;
    }

    static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    private static String slowHash(String secret, int rounds, String salt) {
        try {
            byte[] key = SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                    .generateSecret(new PBEKeySpec(secret.toCharArray(), HEX.parseHex(salt), rounds, 256))
                    .getEncoded();
            return SLOW + rounds + ":" + salt + ":" + HEX.formatHex(key);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has PBKDF2", e);
        }
    }
}
