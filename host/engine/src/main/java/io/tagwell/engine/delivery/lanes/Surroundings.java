package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.history.Historian;
import io.tagwell.runtime.row.Cells;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What every lane of a hub is built on. */
public final class Surroundings {
    private final HubServices hub;
    private final Historian historian;
    private final InFlightBudget inFlight;
    private final BatchPace pace = new BatchPace(System::nanoTime);
    private final Set<ModelWatch> watches = ConcurrentHashMap.newKeySet();

    public Surroundings(HubServices hub, Historian historian, long heapBytes) {
        inFlight = new InFlightBudget(heapBytes);
        this.hub = hub;
        this.historian = historian;
    }

    /** Call it once, before any lane is opened. */
    public void followModels() {
        var unused = hub.models().onChange(change -> watches.forEach(watch -> watch.changed(change)));
    }

    public HubServices hub() {
        return hub;
    }

    Historian historian() {
        return historian;
    }

    InFlightBudget inFlight() {
        return inFlight;
    }

    public BatchPace pace() {
        return pace;
    }

    Set<ModelWatch> watches() {
        return watches;
    }

    long nowMicros() {
        return Micros.of(hub.clock().instant());
    }

    /** A topic's cells as they are now. */
    Cells today(String topic) {
        return CurrentRows.cells(hub.dictionary().topic(topic), Long.MAX_VALUE);
    }
}
