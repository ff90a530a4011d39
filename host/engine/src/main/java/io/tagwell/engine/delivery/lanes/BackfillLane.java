package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Position;
import io.tagwell.engine.delivery.rows.Changeset;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.rows.Member;
import io.tagwell.engine.delivery.rows.MessageDrafts;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.runtime.row.Cells;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A lane whose rows are made from history, under today's model: topic by topic, in the order in which they first
 * appeared, and each in order of time. Its items are numbered from 1: one for each time, and one for each topic's end.
 */
final class BackfillLane extends LaneReader {
    /** Live rows wait while history is read. */
    private static final Duration LONGEST_TURN = Duration.ofMillis(40);

    private static final Duration RETRY = Duration.ofSeconds(5);

    private final Surroundings around;
    private final Supplier<JournalLane> live;
    private final Backfills jobs;
    private final long epoch;
    private long taken;
    private boolean allTaken;
    private Deadline turnEnds = Deadline.in(Duration.ZERO);
    private Deadline retryAt = Deadline.in(Duration.ZERO);

    /** Those that are left, once they have been listed. */
    private @Nullable Deque<Topic> topics;

    private @Nullable Scope listedUnder;
    private @Nullable TopicHistory history;
    private @Nullable Cells values;
    /** Where reading goes on. It is ahead of the job, which counts only what is confirmed. */
    private int topicId;

    private long nextMicros;

    BackfillLane(Surroundings around, Supplier<JournalLane> live, Backfills jobs, LaneRecord record) {
        super(record);
        this.around = around;
        this.live = live;
        this.jobs = jobs;
        epoch = record.epoch();
        restart();
    }

    private BackfillJob job() {
        return jobs.get(lane.id());
    }

    private void restart() {
        taken = done.wholeSequence();
        topicId = job().topicId();
        nextMicros = job().nextMicros();
        allTaken = false;
        topics = null;
        history = null;
    }

    @Override
    @Nullable
    Chunk next(ChunkFiller filler) throws IOException {
        turnEnds = Deadline.in(LONGEST_TURN);
        return super.next(filler);
    }

    /** Trouble with history or the model holds up this lane alone. */
    @Override
    @Nullable
    Item nextItem() throws IOException {
        if (!hasMoreItems() || turnEnds.passed()) {
            return null;
        }
        Scope scope = live.get().latest();
        String trouble = scope.fault();
        Item item = null;
        try {
            item = trouble == null ? read(scope) : null;
        } catch (IOException e) {
            trouble = "History cannot be read: " + e.getMessage();
            history = null;
        }
        if (trouble != null) {
            retryAt = Deadline.in(RETRY);
        }
        if (!Objects.equals(trouble, job().error())) {
            jobs.put(job().heldUp(trouble));
        }
        return item;
    }

    private Item read(Scope scope) throws IOException {
        // The topics and series that are read were chosen for one generation of the model.
        if (topics == null || !scope.equals(listedUnder)) {
            listedUnder = scope;
            history = null;
            around.hub().router().awaitTail();
            topics = scope.knownTopics(around.hub().dictionary())
                    .filter(topic -> topic.id() >= topicId)
                    .sorted(Comparator.comparingInt(Topic::id))
                    .collect(Collectors.toCollection(ArrayDeque::new));
        }
        Topic topic = topics.peek();
        if (topic == null) {
            allTaken = true;
            Item last = new Item(epoch, ++taken, false, Collections.emptyIterator());
            last.effects.add(() -> jobs.end(lane.id(), BackfillJob.State.COMPLETED));
            return last;
        }
        if (history == null) {
            List<Member> members = scope.membersOf(topic.name());
            List<Series> series = topic.series().stream()
                    .filter(each -> members.stream().anyMatch(member -> member.reads(each.field())))
                    .toList();
            long from = topic.id() == topicId ? nextMicros : job().span().fromMicros();
            history = new TopicHistory(around, series, from, job().span().toMicros());
            values = null;
        }
        List<Changeset> changes = history.next();
        if (changes.isEmpty()) {
            topics.remove();
            history = null;
            return item(
                    List.<Draft>of().iterator(), topic.id() + 1, job().span().fromMicros());
        }
        long time = changes.get(0).timeMicros();
        Cells before = values != null ? values : history.before(time);
        MessageDrafts drafts =
                new MessageDrafts(scope, topic.name(), changes, before, () -> around.today(topic.name()));
        values = drafts.after();
        return item(drafts, topic.id(), time + 1);
    }

    private Item item(Iterator<Draft> drafts, int topic, long next) {
        topicId = topic;
        nextMicros = next;
        Item item = new Item(epoch, ++taken, false, drafts);
        item.effects.add(() -> jobs.put(job().advanced(item.rows, topic, next)));
        return item;
    }

    @Override
    boolean hasMoreItems() {
        return !allTaken && job().state() == BackfillJob.State.RUNNING && retryAt.passed();
    }

    @Override
    void rewind() {
        super.rewind();
        restart();
    }

    @Override
    boolean recognises(Position position) {
        return position.epoch() == epoch;
    }

    /** Its rows stay in history whatever becomes of it. */
    @Override
    long backlog() {
        return 0;
    }

    @Override
    boolean isFinished() {
        return job().state() != BackfillJob.State.RUNNING && openChunks == 0;
    }

    @Override
    LaneRecord record() {
        return new LaneRecord(lane, done, 0, null, epoch, 0);
    }
}
