package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** A batch whose rows have not all been handed to the link. */
final class PendingWrite {
    private final SortedMap<Integer, String> faults = new TreeMap<>();
    private final Consumer<WriteResult> whenSent;
    private int unsent;

    PendingWrite(int rows, Consumer<WriteResult> whenSent) {
        this.unsent = rows;
        this.whenSent = whenSent;
    }

    void reject(int row, String reason) {
        faults.putIfAbsent(row, reason);
    }

    /** One more row is out, or as much of it as ever will be. */
    void rowSent() {
        if (--unsent == 0) {
            whenSent.accept(WriteResult.acceptedExcept(faults.entrySet().stream()
                    .map(fault -> new Rejection(fault.getKey(), fault.getValue()))
                    .toList()));
        }
    }
}
