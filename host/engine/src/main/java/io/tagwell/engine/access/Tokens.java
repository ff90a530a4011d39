package io.tagwell.engine.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Access tokens: {@code twt1.<identity>.<expiry>.<signature>}. The signature also covers the client's generation, so no
 * token is stored, and none outlives a rotation. The key is kept apart from the catalog, whose theft then forges none.
 */
final class Tokens {
    private static final String KEY_PREFIX = "tagwell-token-key:1:";
    private static final Pattern KEY = Pattern.compile(KEY_PREFIX + "\\p{XDigit}{64}");
    private static final Pattern TOKEN = Pattern.compile("twt1\\.([0-9a-f-]{36})\\.(\\d{1,12})\\.[\\w-]{43}");

    private final Path keyFile;
    private final Disk disk;
    private final Clock clock;
    private volatile @Nullable String key;

    /** A key that cannot be used is replaced when it is next needed, which costs each client one more sign-in. */
    Tokens(Path keyFile, Disk disk, Clock clock) throws IOException {
        this.keyFile = keyFile;
        this.disk = disk;
        this.clock = clock;
        String stored = disk.exists(keyFile) ? new String(Files.readAllBytes(keyFile), UTF_8).strip() : "";
        key = KEY.matcher(stored).matches() ? stored : null;
    }

    static boolean looksLikeOne(String text) {
        return TOKEN.matcher(text).matches();
    }

    String issue(Principal principal, Duration life) throws IOException {
        return sign(key(), principal, clock.instant().plus(life).getEpochSecond());
    }

    /** @param byIdentity the principals that may sign in now */
    Optional<Principal> verify(String token, Function<String, Optional<Principal>> byIdentity) {
        Matcher parts = TOKEN.matcher(token);
        String known = key;
        if (known == null || !parts.matches()) {
            return Optional.empty();
        }
        long expiry = Long.parseLong(parts.group(2));
        return byIdentity
                .apply(parts.group(1))
                .filter(principal -> clock.instant().getEpochSecond() < expiry
                        && MessageDigest.isEqual(
                                sign(known, principal, expiry).getBytes(UTF_8), token.getBytes(UTF_8)));
    }

    /** For a token that has been verified. */
    BooleanSupplier unexpired(String token) {
        long expiry = Long.parseLong(token.split("\\.", -1)[2]);
        return () -> clock.instant().getEpochSecond() < expiry;
    }

    private synchronized String key() throws IOException {
        String known = key;
        if (known == null) {
            known = KEY_PREFIX + Secrets.randomHex(32);
            disk.createDirectories(requireNonNull(keyFile.getParent()));
            disk.replace(keyFile, (known + "\n").getBytes(UTF_8));
            key = known;
        }
        return known;
    }

    private static String sign(String key, Principal principal, long expiry) {
        String claims = "twt1." + principal.identity() + "." + expiry + ".";
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), "HmacSHA256"));
            return claims
                    + Base64.getUrlEncoder()
                            .withoutPadding()
                            .encodeToString(mac.doFinal((claims + principal.generation()).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has HMAC-SHA256", e);
        }
    }
}
