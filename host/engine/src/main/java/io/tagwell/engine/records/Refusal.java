package io.tagwell.engine.records;

/**
 * A message, or part of one, that the hub would not take.
 *
 * @param payload the whole of it, or the start of an oversized one
 * @param payloadBytes the size of the whole
 */
public record Refusal(String topic, Origin origin, long arrivalMicros, String reason, byte[] payload, long payloadBytes)
        implements JournalRecord {}
