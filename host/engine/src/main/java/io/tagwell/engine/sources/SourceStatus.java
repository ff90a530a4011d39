package io.tagwell.engine.sources;

import io.tagwell.engine.plugins.Condition;
import java.util.List;
import java.util.Map;

/** What one source is doing. Its counters start anew with the hub. */
public record SourceStatus(
        String id, String name, String type, Condition condition, List<String> warnings, Map<String, Long> counters) {}
