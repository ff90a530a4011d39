package io.tagwell.rest.http;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What is amiss with the HTTP listener, for the status. */
public final class ListenerState {
    private volatile @Nullable String warning;

    public Optional<String> warning() {
        return Optional.ofNullable(warning);
    }

    public void setWarning(@Nullable String text) {
        warning = text;
    }
}
