package io.tagwell.store.history;

/** What history holds: sealed files with their bytes and samples, and the samples that are still only in memory. */
public record HistoryStats(int files, long fileBytes, long sealedSamples, long headSamples) {}
