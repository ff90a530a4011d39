package io.tagwell.plugin.kafka.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a broker has found invalid. It fails their whole request, innocent rows too, so the host opens the
 * destination again and resends them all: this outlives that, and keeps the invalid ones out. Thread-safe.
 */
final class RefusedRows {
    private record Attempt(String rowId, String topic) {}

    private final Map<Attempt, String> reasons = new ConcurrentHashMap<>();

    void remember(String rowId, String topic, String reason) {
        reasons.put(new Attempt(rowId, topic), reason);
    }

    @Nullable
    String reason(String rowId, String topic) {
        return reasons.isEmpty() ? null : reasons.get(new Attempt(rowId, topic));
    }

    void forget(String rowId, String topic) {
        reasons.remove(new Attempt(rowId, topic));
    }
}
