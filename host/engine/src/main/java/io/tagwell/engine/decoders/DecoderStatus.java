package io.tagwell.engine.decoders;

import io.tagwell.engine.plugins.Condition;
import java.util.Map;

/** What one plugin format's decoder is doing, and how many stored messages wait for it. Counters start anew with the hub. */
public record DecoderStatus(String format, Condition condition, long backlog, Map<String, Long> counters) {}
