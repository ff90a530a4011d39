package io.tagwell.runtime.template;

import org.jspecify.annotations.Nullable;

/** What tokens stand for, for one row. */
@FunctionalInterface
public interface TokenValues {
    /** The value before escaping, or null if there is none. */
    @Nullable
    String of(Token token);
}
