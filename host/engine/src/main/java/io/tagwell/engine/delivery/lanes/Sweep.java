package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Mode;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.store.Memory;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.TypedSchema;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Compares holds and claims with the addresses that instances have at the cursor. They differ after an edit of the
 * configuration, after messages were skipped, and after a crash. Only while no chunk is outstanding.
 */
final class Sweep {
    private Sweep() {}

    /**
     * Takes up the claims again, and gives the rows of a lane that puts the rest right. A heartbeat among them stands
     * for a look at its instance.
     *
     * @param waiting such rows as an earlier sweep has left unsent
     */
    static List<RowContent> of(JournalLane live, Memory memory, Placer placer, List<RowContent> waiting, long nowMicros)
            throws IOException {
        Scope scope = live.scope();
        Set<String> looks = new TreeSet<>();
        List<RowContent> rows = new ArrayList<>();
        for (String instance : memory.holds().instances()) {
            Draft draft = Draft.of(scope, instance, null, live::valuesOf);
            if (draft.member() == null ? scope.fault() == null : placer.tryAddresses(draft) != null) {
                looks.add(instance);
            }
        }
        memory.claims().forgetUse();
        Map<String, List<String>> recorded =
                placer.takesRemovals() ? memory.claims().recorded() : Map.of();
        recorded.forEach((instance, addresses) -> {
            Draft draft = Draft.of(scope, instance, null, live::valuesOf);
            boolean tombstone = scope.selection().mode() == Mode.TYPE_DESCRIPTION
                    && instance.equals(scope.selection().typeUri());
            if (placer.retains() && (draft.member() != null || tombstone)) {
                Map<String, String> resolved = draft.member() == null ? null : placer.tryAddresses(draft);
                String right = resolved == null ? null : placer.retainedAddress(resolved);
                String kept = addresses.remove(Math.max(0, addresses.indexOf(right)));
                memory.claims().resume(instance, kept);
                if (right != null && !right.equals(kept)) {
                    looks.add(instance);
                }
            }
            addresses.forEach(address -> rows.add(RowContent.removal(instance, nowMicros, address)));
        });
        looks.forEach(instance -> rows.add(RowContent.heartbeat(instance, nowMicros, TypedSchema.EMPTY)));
        Set<List<String>> asked = waiting.stream().map(Sweep::request).collect(Collectors.toSet());
        rows.removeIf(row -> asked.contains(request(row)));
        return rows;
    }

    private static List<String> request(RowContent row) {
        return List.of(row.kind().name(), row.instance(), row.removedAddress());
    }
}
