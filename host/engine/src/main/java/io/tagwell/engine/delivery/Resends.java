package io.tagwell.engine.delivery;

import io.tagwell.api.destination.Mode;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.lanes.SubscriptionFlow;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.Span;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;

/**
 * Sends things again at the operator's request: history as a backfill, or a type's description. Thread-safe. Each method
 * throws {@link NoSuchElementException} for an unknown destination, subscription or job.
 */
public final class Resends {
    /** A job, with the name of its subscription. */
    public record Backfill(String subscription, BackfillJob job) {}

    private final HubServices hub;
    private final Function<String, Outlet> outlets;

    Resends(HubServices hub, Function<String, Outlet> outlets) {
        this.hub = hub;
        this.outlets = outlets;
    }

    /** Returns once the job is on disk. */
    public Backfill startBackfill(String id, String name, Span span) throws IOException {
        SubscriptionFlow flow = flow(id, name);
        if (flow.selection().mode() == Mode.TYPE_DESCRIPTION) {
            throw new NotPossibleException(false, "A description has no history. Use resend-description.");
        } else if (flow.selection().raw()) {
            throw new NotPossibleException(
                    false, "History keeps samples and not payloads, so a Raw subscription has no backfill.");
        }
        checkRunning(id, flow);
        return new Backfill(name, flow.backfill(span));
    }

    /** Oldest first. */
    public List<Backfill> backfills(String id) {
        return outlets.apply(id).flows().stream()
                .flatMap(flow -> flow.backfills().stream().map(job -> new Backfill(flow.name(), job)))
                .sorted(Comparator.comparingLong(backfill -> backfill.job().startedMicros()))
                .toList();
    }

    public Backfill backfill(String id, String jobId) {
        return backfills(id).stream()
                .filter(backfill -> backfill.job().id().equals(jobId))
                .findFirst()
                .orElseThrow(() -> new NoSuchElementException(id + " has no backfill " + jobId));
    }

    /** A job that has ended stays as it is. */
    public Backfill cancelBackfill(String id, String jobId) throws IOException {
        outlets.apply(id).flow(backfill(id, jobId).subscription()).orElseThrow().cancelBackfill(jobId);
        return backfill(id, jobId);
    }

    /** Returns once today's description is queued, on disk. */
    public void resendDescription(String id, String name) throws IOException {
        SubscriptionFlow flow = flow(id, name);
        if (flow.selection().mode() != Mode.TYPE_DESCRIPTION) {
            throw new NotPossibleException(
                    false, "The subscription " + name + " sends values, not a description. Use backfill.");
        }
        checkRunning(id, flow);
        flow.describe();
    }

    private SubscriptionFlow flow(String id, String name) {
        Outlet outlet = outlets.apply(id);
        return outlet.flow(name)
                .filter(flow -> !outlet.isOrphan(flow))
                .orElseThrow(() -> new NoSuchElementException(id + " has no subscription named " + name));
    }

    /** An outage is no obstacle: what is queued waits for its end. */
    private void checkRunning(String id, SubscriptionFlow flow) throws IOException {
        hub.router().awaitTail();
        String fault = flow.scope().fault();
        if (outlets.apply(id).pump().isEmpty()) {
            throw new NotPossibleException(true, "The destination " + id + " is not running.");
        } else if (fault != null) {
            throw new NotPossibleException(true, fault);
        }
    }
}
