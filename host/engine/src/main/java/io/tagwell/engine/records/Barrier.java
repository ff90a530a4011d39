package io.tagwell.engine.records;

/** Says nothing. A message that needs no storing is acknowledged with it, in its turn and after all before it. */
public record Barrier() implements JournalRecord {}
