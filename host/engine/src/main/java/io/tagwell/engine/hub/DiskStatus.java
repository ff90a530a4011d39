package io.tagwell.engine.hub;

/**
 * The disk that the journal is on.
 *
 * @param journalHeldBy who needs the journal's oldest records
 */
public record DiskStatus(long freeBytes, long reserveBytes, long journalBytes, String journalHeldBy) {}
