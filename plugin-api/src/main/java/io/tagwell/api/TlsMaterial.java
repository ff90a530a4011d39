package io.tagwell.api;

import org.jspecify.annotations.Nullable;

/**
 * Certificates and keys as operators give them: each is PEM text, or the path of a PEM file.
 *
 * @param authority certificates to trust besides the system's
 * @param certificate the chain to present, leaf first
 * @param key the private key of that chain
 * @param keyPassword for an encrypted key
 */
public record TlsMaterial(
        @Nullable String authority,
        @Nullable String certificate,
        @Nullable String key,
        @Nullable String keyPassword) {
    @Override
    public String toString() {
        return "TlsMaterial[hidden]";
    }
}
