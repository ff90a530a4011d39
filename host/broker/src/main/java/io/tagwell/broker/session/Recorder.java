package io.tagwell.broker.session;

import io.tagwell.engine.broker.BrokerStorage;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.StateChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Appends changes to the journal. */
final class Recorder {
    private static final Origin ORIGIN = new Origin(Origin.Kind.BROKER, "");

    private final BrokerStorage storage;
    private final Executor loop;
    private final List<Runnable> retries = new ArrayList<>();

    Recorder(BrokerStorage storage, Executor loop) {
        this.storage = storage;
        this.loop = loop;
    }

    static StateChange record(Change change) {
        return new StateChange(StateChange.Owner.BROKER, Changes.encode(change));
    }

    /** An inlet for what the broker itself says. It is good until something fails in it. */
    Inlet inlet() {
        return storage.inlet(ORIGIN);
    }

    /** @param onFailure runs on the loop */
    void append(Change change, Runnable onFailure) {
        inlet().change(record(change), outcome(onFailure));
    }

    /** For a change that does no harm when it comes late, or twice. */
    void insist(Change change) {
        append(change, () -> later(() -> insist(change)));
    }

    Outcome unheard() {
        return outcome(() -> {});
    }

    Outcome outcome(Runnable onFailure) {
        return outcome(null, onFailure);
    }

    /** Either runs on the loop. */
    Outcome outcome(@Nullable Runnable onStored, Runnable onFailure) {
        return new Outcome() {
            @Override
            public void stored() {
                if (onStored != null) {
                    loop.execute(onStored);
                }
            }

            @Override
            public void refused(String reason) {}

            @Override
            public void failed(IOException cause) {
                loop.execute(onFailure);
            }
        };
    }

    /** Tries again when the disk may be back. */
    void later(Runnable retry) {
        retries.add(retry);
    }

    void retryFailed() {
        List<Runnable> due = List.copyOf(retries);
        retries.clear();
        due.forEach(Runnable::run);
    }
}
