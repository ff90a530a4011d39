package io.tagwell.engine.access;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A client's secret, as its hash. A chosen secret is checked slowly only until it has once been right, and devices
 * that bring the same password meanwhile share one check. Thread-safe.
 */
final class Credential {
    /** Bounds the pool's queue, and keeps guesses at one client from holding up the others. */
    private static final int MAX_CHECKS_AT_ONCE = 4;

    private final String hash;
    private final Map<ByteBuffer, CompletableFuture<Boolean>> checking = new HashMap<>();

    /** In memory only. */
    private byte @Nullable [] verified;

    Credential(String hash) {
        this.hash = hash;
    }

    static Credential made(String secret) {
        return new Credential(Secrets.hashOfMade(secret));
    }

    static Credential chosen(String secret) {
        Credential credential = new Credential(Secrets.hashOfChosen(secret));
        credential.verified = credential.digest(secret);
        return credential;
    }

    String hash() {
        return hash;
    }

    boolean isChosen() {
        return Secrets.isOfChosen(hash);
    }

    /** Never blocks. The stage fails if too many other passwords are waiting, or the pool has stopped. */
    synchronized CompletableFuture<Boolean> check(String password, Executor slowPool) {
        if (!isChosen()) {
            return CompletableFuture.completedFuture(Secrets.matches(hash, password));
        }
        byte[] digest = digest(password);
        if (verified != null) {
            return CompletableFuture.completedFuture(MessageDigest.isEqual(verified, digest));
        }
        ByteBuffer key = ByteBuffer.wrap(digest);
        CompletableFuture<Boolean> check = checking.get(key);
        if (check != null) {
            return check;
        }
        if (checking.size() >= MAX_CHECKS_AT_ONCE) {
            return CompletableFuture.failedFuture(new RejectedExecutionException("Too many passwords at once"));
        }
        try {
            check = CompletableFuture.supplyAsync(() -> checkSlowly(password, digest), slowPool);
        } catch (RejectedExecutionException stopped) {
            return CompletableFuture.failedFuture(stopped);
        }
        checking.put(key, check);
        return check;
    }

    private boolean checkSlowly(String password, byte[] digest) {
        boolean right = Secrets.matches(hash, password);
        synchronized (this) {
            checking.remove(ByteBuffer.wrap(digest));
            if (right) {
                verified = digest;
            }
        }
        return right;
    }

    private byte[] digest(String password) {
        return Secrets.sha256(hash + password);
    }
}
