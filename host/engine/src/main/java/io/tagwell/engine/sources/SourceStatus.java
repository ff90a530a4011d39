package io.tagwell.engine.sources;

import io.tagwell.engine.plugins.Condition;
import java.util.List;
import java.util.Map;

/** What one source is doing. Its counters start anew with the hub. */
public record SourceStatus(
        String id, String name, String type, Condition condition, List<String> warnings, Map<String, Long> counters) {
    /** The messages that it has handed over, whether they were stored or refused. */
    public long received() {
        return counters.getOrDefault(SourceIntake.STORED, 0L) + counters.getOrDefault(SourceIntake.REFUSED, 0L);
    }
}
