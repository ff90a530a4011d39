package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.series.CurrentValues;
import io.tagwell.engine.series.Deletion;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.threads.Backoff;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.history.History;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Everything that deletes history: retention, and deleted topics once they can no longer be restored. */
public final class Cleanup {
    /** How long a deleted topic can be restored. */
    public static final Duration GRACE = Duration.ofDays(7);

    private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);
    private static final Duration SAVE_INTERVAL = Duration.ofMinutes(5);

    /** A topic that can still be restored. */
    public record DeletedTopic(String topic, Instant deleted, Instant purge) {}

    /** Retention has nothing new to do until one of these changes. */
    private record Run(BranchRules rules, long hour, long sealedThrough, long sealedSamples) {}

    private final Historian historian;
    private final History history;
    private final SeriesDictionary dictionary;
    private final CurrentValues values;
    private final Clock machine;
    private final SteadyClock clock;
    private final Events events;
    private final Lock purging = new ReentrantLock();
    private volatile BranchRules rules;
    private @Nullable Run lastRun;
    private Deadline nextCheck = Deadline.in(Duration.ZERO);
    private Deadline nextSave = Deadline.in(Duration.ZERO);
    private boolean doubtReported;

    /** @param nanoTime as {@link System#nanoTime}: time that no one can set */
    public Cleanup(
            Historian historian,
            History history,
            SeriesDictionary dictionary,
            CurrentValues values,
            StateStore state,
            Clock machine,
            LongSupplier nanoTime,
            Events events)
            throws IOException {
        this.historian = historian;
        this.history = history;
        this.dictionary = dictionary;
        this.values = values;
        this.machine = machine;
        this.events = events;
        clock = new SteadyClock(machine, nanoTime, state);
        rules = new BranchRules(Map.of(), dictionary);
    }

    /** Takes how long each branch is kept. */
    public synchronized void configure(Map<String, Duration> retention) {
        if (!retention.equals(rules.byBranch())) {
            rules = new BranchRules(retention, dictionary);
        }
    }

    /** What this retention would delete of the series that it keeps for less time than the one in force. */
    public RetentionPreview preview(Map<String, Duration> retention) throws IOException {
        BranchRules current = rules;
        BranchRules proposed = new BranchRules(retention, dictionary);
        if (retention.equals(current.byBranch())) {
            return RetentionPreview.of(List.of(), dictionary);
        }
        historian.awaitTail();
        return RetentionPreview.of(
                history.expiring(new Retention(Micros.of(machine.instant()), proposed)).stream()
                        .filter(each -> proposed.keepMicros(each.series()) < current.keepMicros(each.series()))
                        .toList(),
                dictionary);
    }

    /** Hides a topic until it is restored or gets a new reading. */
    public void delete(Topic topic) throws IOException {
        clock.save();
        values.delete(topic, clock.nowMicros());
    }

    /** False if no topic of this name can be restored. */
    public boolean restore(String name) throws IOException {
        Topic topic = dictionary.topicEvenIfDeleted(name);
        Deletion deletion = topic == null ? null : topic.deletion();
        return topic != null && deletion != null && !isDue(deletion, clock.nowMicros()) && values.restore(topic);
    }

    /** By name. */
    public List<DeletedTopic> deleted() {
        long now = clock.nowMicros();
        return values.deletions().entrySet().stream()
                .filter(entry -> !isDue(entry.getValue(), now))
                .map(entry -> {
                    Instant at = Micros.toInstant(entry.getValue().atMicros());
                    return new DeletedTopic(entry.getKey().name(), at, at.plus(GRACE));
                })
                .sorted(Comparator.comparing(DeletedTopic::topic))
                .toList();
    }

    private static boolean isDue(Deletion deletion, long now) {
        return deletion.purged() || now - deletion.atMicros() >= TimeUnit.MICROSECONDS.convert(GRACE);
    }

    /** Call often, from one thread at a time. It may take as long as rewriting history's files does. */
    public void tick() throws IOException {
        if (!nextCheck.passed()) {
            return;
        }
        nextCheck = Deadline.in(Backoff.LONGEST);
        long now = clock.nowMicros();
        BranchRules current = rules;
        // A hub that has never been asked to delete anything has no summaries to age, and no need of a saved clock.
        if (!current.byBranch().isEmpty() || clock.isStored()) {
            keepClock(now);
            if (historian.takesChanges()) {
                purge(now);
                expire(new Retention(now, current), current);
            }
        }
        nextCheck = Deadline.in(CHECK_INTERVAL);
    }

    private void keepClock(long now) throws IOException {
        if (clock.inDoubt() && !doubtReported) {
            events.warn(
                    Events.HUB,
                    "The clock has moved on from " + Micros.toInstant(now).truncatedTo(ChronoUnit.SECONDS)
                            + " to " + machine.instant().truncatedTo(ChronoUnit.SECONDS)
                            + ", by a stop or a jump. In case it is wrong, history is deleted as by the earlier time for the next "
                            + SteadyClock.DOUBT.toDays() + " days.");
        }
        doubtReported = clock.inDoubt();
        if (nextSave.passed()) {
            clock.save();
            nextSave = Deadline.in(SAVE_INTERVAL);
        }
    }

    /** No deleted topic is purged while another thread holds it. */
    public Lock purging() {
        return purging;
    }

    private void purge(long now) throws IOException {
        if (purging.tryLock()) {
            try {
                purgeDue(now);
            } finally {
                purging.unlock();
            }
        }
    }

    private void purgeDue(long now) throws IOException {
        Map<Topic, Deletion> due = values.deletions();
        due.values().removeIf(deletion -> !isDue(deletion, now));
        if (due.isEmpty()) {
            return;
        }
        historian.seal();
        due.entrySet().removeIf(entry -> !entry.getValue().equals(entry.getKey().deletion()));
        history.purge(
                due.keySet().stream()
                        .flatMap(topic -> topic.series().stream())
                        .mapToInt(Series::id)
                        .toArray(),
                now);
        for (Map.Entry<Topic, Deletion> entry : due.entrySet()) {
            values.purge(entry.getKey(), entry.getValue());
            events.info(entry.getKey().name(), "The deleted topic's history was purged");
        }
    }

    private void expire(Retention retention, BranchRules current) throws IOException {
        long hour = Resolution.HOUR.period(retention.nowMicros());
        Run last = lastRun;
        if (!current.byBranch().isEmpty() && (last == null || !last.rules.equals(current) || last.hour != hour)) {
            historian.seal();
        }
        Run run =
                new Run(current, hour, history.sealedThrough(), history.stats().sealedSamples());
        if (!run.equals(last)) {
            history.expire(retention);
            lastRun = run;
        }
    }
}
