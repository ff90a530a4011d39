package io.tagwell.store.history.file;

import java.util.List;

/** What a file holds, and where. */
public record Footer(List<RowGroup> groups, List<SummaryBlock> blocks) {}
