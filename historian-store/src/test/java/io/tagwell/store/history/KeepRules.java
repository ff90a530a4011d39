package io.tagwell.store.history;

import java.util.Map;

/** Keeps the listed series for so many microseconds, and the others for ever. */
public record KeepRules(Map<Integer, Long> keep) implements Retention.Rules {
    @Override
    public long keepMicros(int series) {
        return keep.getOrDefault(series, Retention.FOR_EVER);
    }

    @Override
    public long shortestMicros() {
        return keep.values().stream().min(Long::compare).orElse(Retention.FOR_EVER);
    }
}
