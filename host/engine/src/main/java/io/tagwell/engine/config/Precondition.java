package io.tagwell.engine.config;

import org.jspecify.annotations.Nullable;

/** Refuses an edit, by throwing, if it was made for another version. It is asked under the lock of the write. */
public interface Precondition {
    Precondition NONE = version -> {};

    /** @param version of what is stored now, or null if nothing is */
    void check(@Nullable String version);
}
