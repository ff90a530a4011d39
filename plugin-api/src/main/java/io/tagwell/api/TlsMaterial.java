package io.tagwell.api;

import org.jspecify.annotations.Nullable;

/**
 * Certificates and keys as operators give them: each is PEM text, or the path of a PEM file.
 *
 * @param authority certificates to trust besides the system's
 * @param certificate the chain to present, leaf first
 * @param key the private key of that chain
 * @param keyPassword for an encrypted key
 * @param skipVerification takes any server for the right one. A plugin that offers this warns of it in {@code validate}.
 */
public record TlsMaterial(
        @Nullable String authority,
        @Nullable String certificate,
        @Nullable String key,
        @Nullable String keyPassword,
        boolean skipVerification) {
    /** With the server's certificate and name verified. */
    public TlsMaterial(
            @Nullable String authority,
            @Nullable String certificate,
            @Nullable String key,
            @Nullable String keyPassword) {
        this(authority, certificate, key, keyPassword, false);
    }

    @Override
    public String toString() {
        return "TlsMaterial[hidden]";
    }
}
