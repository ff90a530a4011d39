package io.tagwell.store.history;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The row groups of the files that were read last: a few megabytes at most. Thread-safe. */
final class FooterCache {
    private static final int MAX_ROW_GROUPS = 16_384;

    private final Map<SealedFile, List<RowGroup>> byLastUse = new LinkedHashMap<>(16, 0.75f, true);
    private int rowGroups;

    synchronized @Nullable List<RowGroup> get(SealedFile file) {
        return byLastUse.get(file);
    }

    synchronized void put(SealedFile file, List<RowGroup> groups) {
        if (byLastUse.putIfAbsent(file, groups) == null) {
            rowGroups += groups.size();
        }
        Iterator<List<RowGroup>> oldest = byLastUse.values().iterator();
        while (rowGroups > MAX_ROW_GROUPS) {
            rowGroups -= oldest.next().size();
            oldest.remove();
        }
    }
}
