package io.tagwell.engine.routing;

import io.tagwell.engine.records.TopicRecord;

/** A topic's record with its place in the journal and its encoded size. */
public record Routed(long epoch, long sequence, int bytes, TopicRecord record) {}
