package io.tagwell.api.destination;

import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The columns that a subscription's rows may have: in {@code Topic} mode, the fields seen so far. The host makes it. It
 * is immutable, so the plugin may read it on any thread, and no call fails.
 */
@ProviderType
public interface Schema {
    /** While an instance is open, equal versions of one subscription's schema have equal columns. */
    long version();

    List<Column> columns();
}
