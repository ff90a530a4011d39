package io.tagwell.engine.records;

/** A record of the journal. Immutable. */
public sealed interface JournalRecord permits TopicRecord, Refusal, Barrier, StateChange {}
