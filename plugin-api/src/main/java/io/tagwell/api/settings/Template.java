package io.tagwell.api.settings;

import org.osgi.annotation.versioning.ProviderType;

/**
 * Text with tokens, already checked. A row carries what it resolves to. The host makes it. It is immutable, so the
 * plugin may read it on any thread, and no call fails.
 */
@ProviderType
public interface Template {
    /** As the operator typed it. */
    String text();

    /** The text between the tokens, joined: for checking characters that the target forbids. */
    String literalText();

    /** Whether two instances can resolve to different results. */
    boolean variesByInstance();
}
