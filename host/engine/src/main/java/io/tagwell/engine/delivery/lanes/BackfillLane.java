package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Position;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.lanes.BackfillPlaces.Place;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.store.state.Changes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A lane whose rows are made from history, under today's model: topic by topic, in the order in which they first
 * appeared, and each in order of time. Its items are numbered from 1: one for each time, and one for each topic's end.
 * An item that is taken again is made from the {@linkplain BackfillPlaces place} that it had.
 */
final class BackfillLane extends LaneReader {
    /** Live rows wait while history is read. */
    private static final Duration LONGEST_TURN = Duration.ofMillis(40);

    private static final Duration RETRY = Duration.ofSeconds(5);

    /** The scope at a sequence of the journal. */
    private record Under(long model, Scope scope) {}

    /** The topics that were left when the live lane had this latest scope. */
    private record Listing(Scope latest, Under under, Deque<Topic> topics, int total) {}

    private record Reading(Under under, int topicId, TopicRows rows) {}

    private final Surroundings around;
    private final Supplier<JournalLane> live;
    private final Backfills jobs;
    private final long epoch;
    private final BackfillPlaces places;
    private final Runnable releaseModels;
    private long taken;
    private boolean allTaken;
    private Deadline turnEnds = Deadline.in(Duration.ZERO);
    private Deadline retryAt = Deadline.in(Duration.ZERO);
    private @Nullable Listing listing;
    private @Nullable Under under;
    private @Nullable Reading reading;

    /** Where reading goes on. It is ahead of the job, which counts only what is confirmed. */
    private int topicId;

    private long nextMicros;

    BackfillLane(Surroundings around, Supplier<JournalLane> live, Backfills jobs, LaneRecord record)
            throws IOException {
        super(record);
        this.around = around;
        this.live = live;
        this.jobs = jobs;
        epoch = record.epoch();
        HubServices hub = around.hub();
        places = new BackfillPlaces(hub.state(), lane);
        releaseModels = hub.models()
                .keepFrom(Math.min(places.oldestModel(), hub.router().position()));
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
        listing = null;
        under = null;
        reading = null;
    }

    @Override
    @Nullable
    Chunk next(ChunkFiller filler) throws IOException {
        turnEnds = Deadline.in(LONGEST_TURN);
        Chunk chunk = super.next(filler);
        places.writeAhead();
        return chunk;
    }

    /** Trouble with history or the model holds up this lane alone. */
    @Override
    @Nullable
    Item nextItem(LongPredicate room) throws IOException {
        if (!hasMoreItems() || turnEnds.passed()) {
            return null;
        }
        String trouble = null;
        Item item = null;
        try {
            Place numbered = places.at(taken + 1);
            if (numbered != null) {
                item = itemAt(numbered, room);
            } else {
                Listing left = listing();
                trouble = left.under().scope().fault();
                item = trouble == null ? newItem(left, room) : null;
            }
        } catch (IOException e) {
            trouble = "History cannot be read: " + e.getMessage();
        }
        if (trouble != null) {
            retryAt = Deadline.in(RETRY);
            listing = null;
            reading = null;
        }
        if (!Objects.equals(trouble, job().error())) {
            jobs.put(job().heldUp(trouble));
        }
        return item;
    }

    /** The topics and series that are read are chosen for one generation of the model. */
    private Listing listing() throws IOException {
        Scope latest = live.get().latest();
        if (listing == null || !listing.latest().equals(latest)) {
            around.hub().router().awaitTail();
            Under today = under(around.hub().router().position());
            Deque<Topic> topics = today.scope()
                    .knownTopics(around.hub().dictionary())
                    .sorted(Comparator.comparingInt(Topic::id))
                    .collect(Collectors.toCollection(ArrayDeque::new));
            listing = new Listing(latest, today, topics, topics.size());
        }
        return listing;
    }

    private Under under(long model) throws IOException {
        if (under == null || under.model() != model) {
            under = new Under(model, live.get().scopeAt(model));
        }
        return under;
    }

    private @Nullable Item newItem(Listing left, LongPredicate room) throws IOException {
        while (!left.topics().isEmpty() && left.topics().getFirst().id() < topicId) {
            left.topics().remove();
        }
        Topic topic = left.topics().peek();
        if (topic == null) {
            allTaken = true;
            Item last = new Item(epoch, ++taken, false, Collections.emptyIterator());
            last.effects.add(() -> jobs.end(lane.id(), BackfillJob.State.COMPLETED));
            return last;
        }
        long model = left.under().model();
        Place place = new Place(model, topic.id(), rowsOf(topic, model).nextMicros());
        places.add(taken + 1, place);
        return itemAt(place, room);
    }

    /** A time that history has gained among the numbered ones has no number. Its rows have gone out live. */
    private @Nullable Item itemAt(Place place, LongPredicate room) throws IOException {
        if (place.timeMicros() == TopicRows.END) {
            reading = null;
            return item(
                    Collections.emptyIterator(),
                    place.topicId() + 1,
                    job().span().fromMicros());
        }
        Topic topic = around.hub().dictionary().topicById(place.topicId());
        TopicRows rows = topic == null ? null : rowsOf(topic, place.model());
        Iterator<Draft> drafts = Collections.emptyIterator();
        if (rows != null && rows.seek(place.timeMicros())) {
            if (!room.test(rows.nextBytes())) {
                reading = null;
                return null;
            }
            drafts = rows.take();
        }
        return item(drafts, place.topicId(), place.timeMicros() + 1);
    }

    private TopicRows rowsOf(Topic topic, long model) throws IOException {
        if (reading == null
                || reading.topicId() != topic.id()
                || reading.under().model() != model) {
            Span span = job().span();
            long from = topic.id() == topicId ? nextMicros : span.fromMicros();
            Under chosen = under(model);
            reading = new Reading(
                    chosen, topic.id(), new TopicRows(around, chosen.scope(), topic, from, span.toMicros()));
        }
        return reading.rows();
    }

    private Item item(Iterator<Draft> drafts, int topic, long next) {
        topicId = topic;
        nextMicros = next;
        Item item = new Item(epoch, ++taken, false, drafts);
        double share = shareBefore(next);
        item.effects.add(() -> jobs.put(job().advanced(item.rows, topic, next, Math.max(share, job().progress()))));
        return item;
    }

    private double shareBefore(long next) {
        if (listing == null || listing.total() == 0) {
            return 0;
        }
        Span span = job().span();
        double ofTopic = (next - (double) span.fromMicros()) / (span.toMicros() - (double) span.fromMicros());
        return Math.min(1, (listing.total() - listing.topics().size() + ofTopic) / listing.total());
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

    @Override
    void deletePassed(Changes changes) {
        places.deletePassed(changes, done.wholeSequence());
    }

    @Override
    void delete(Changes changes) {
        changes.deletePrefix(LanePages.prefix(lane));
    }

    @Override
    void close() {
        releaseModels.run();
    }
}
