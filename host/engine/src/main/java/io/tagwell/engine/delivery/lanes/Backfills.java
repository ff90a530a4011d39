package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.engine.routing.Traffic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One subscription's backfill jobs, and the gap that it has left by giving up messages. */
final class Backfills {
    private static final int MAX_ENDED = 20;

    private final Surroundings around;
    private final Map<String, BackfillJob> jobs = new LinkedHashMap<>();
    private long dropped;
    private @Nullable Span gap;

    Backfills(Surroundings around, SubscriptionRecord record) {
        this.around = around;
        record.jobs().forEach(job -> jobs.put(job.id(), job));
        dropped = record.dropped();
        gap = record.gap();
    }

    BackfillJob get(String id) {
        return requireNonNull(jobs.get(id));
    }

    /** Oldest first. */
    List<BackfillJob> all() {
        return List.copyOf(jobs.values());
    }

    void put(BackfillJob job) {
        jobs.put(job.id(), job);
    }

    void remove(String id) {
        jobs.remove(id);
    }

    void end(String id, BackfillJob.State state) {
        BackfillJob job = get(id).ended(state, around.nowMicros());
        put(job);
        if (job.state() == BackfillJob.State.COMPLETED
                && gap != null
                && job.span().covers(gap)) {
            gap = null;
        }
    }

    /** Forgets the oldest of those whose lanes have gone. */
    void prune(Predicate<String> hasLane) {
        List<String> ended = jobs.keySet().stream().filter(hasLane.negate()).toList();
        ended.subList(0, Math.max(0, ended.size() - MAX_ENDED)).forEach(jobs::remove);
    }

    /** Messages with samples in this span were given up. */
    void gaveUp(long messages, Span span) {
        dropped += messages;
        around.hub().router().traffic().count(Traffic.Kind.MISSED, messages);
        gap = gap == null ? span : gap.with(span);
    }

    long dropped() {
        return dropped;
    }

    @Nullable
    Span gap() {
        return gap;
    }
}
