package io.tagwell.engine.delivery;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Value;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Feed;
import io.tagwell.engine.routing.Interest;
import io.tagwell.engine.routing.Routed;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A lane whose rows are made from the journal: a subscription's live rows, or a gap that is caught up beside them. */
final class JournalLane extends LaneReader {
    private static final int MAX_MESSAGES_PER_CHUNK = 8192;
    private static final int CHUNKS_PER_PACED_SECOND = 4;

    private final HubServices hub;
    private final Feed feed;
    private final boolean raw;
    private final RewindWindow rewindWindow;
    private @Nullable LastValues lastValues;
    private Deadline paced = Deadline.in(Duration.ZERO);
    private long takenMessages;

    /** A message that did not fit in the last chunk whole. */
    private @Nullable Routed message;

    private List<Changeset> changesets = List.of();
    private int nextRow;

    JournalLane(HubServices hub, String holder, LaneRecord record, boolean raw) throws IOException {
        super(record);
        this.hub = hub;
        this.raw = raw;
        Interest interest = new Interest(TopicFilter.parse(record.filter()), raw ? Facet.FORWARDED : Facet.SAMPLES);
        rewindWindow = new RewindWindow(record.rewindAfter(), done.wholeSequence());
        feed = hub.router().open(holder, interest, done.wholeSequence(), record.until());
        feed.needsOnlyMatchesAnd(key -> false);
    }

    Feed feed() {
        return feed;
    }

    RewindWindow rewindWindow() {
        return rewindWindow;
    }

    void track(@Nullable LastValues values) {
        lastValues = values;
    }

    @Override
    @Nullable
    Chunk next(ChunkFiller filler) throws IOException {
        Optional<DeliveryOptions.PresentFirst> pace =
                filler.options().presentFirst().filter(unused -> isCatchUp());
        if (pace.isPresent() && !paced.passed()) {
            return null;
        }
        filler.begin(pace.map(p -> (long) Math.max(1, p.cellsPerSecond() / CHUNKS_PER_PACED_SECOND))
                .orElse(Long.MAX_VALUE));
        Chunk chunk = new Chunk(this, done);
        while (chunk.items < MAX_MESSAGES_PER_CHUNK && addRows(chunk, filler)) {
            chunk.items++;
            takenMessages++;
        }
        pace.ifPresent(p -> paced = Deadline.in(Duration.ofNanos(filler.cells() * 1_000_000_000 / p.cellsPerSecond())));
        return chunk.items > 0 || !chunk.rows.isEmpty() || !chunk.unaddressed.isEmpty() ? chunk : null;
    }

    /** Adds the rest of a message. False if there is none, or the chunk is full. */
    private boolean addRows(Chunk chunk, ChunkFiller filler) throws IOException {
        Routed from = message != null ? message : feed.poll();
        if (from == null) {
            return false;
        }
        // A backlog that was thinned before the subscription became Raw has no bytes, and goes out as the rows it was.
        boolean asBytes = raw && from.record() instanceof StoredMessage;
        if (message == null) {
            message = from;
            changesets = asBytes && lastValues == null
                    ? List.of()
                    : Changeset.of(from.record().samples(), hub.dictionary());
            nextRow = 0;
        }
        String topic = from.record().topic();
        for (int rows = asBytes ? 1 : changesets.size(); nextRow < rows; nextRow++) {
            Cells values = valuesAfter(topic, asBytes ? changesets : List.of(changesets.get(nextRow)));
            RowContent row =
                    asBytes ? rawRow((StoredMessage) from.record()) : valuesRow(topic, values, filler.subscription());
            Position position = new Position(from.epoch(), from.sequence(), nextRow);
            if (!delivered.covers(position)
                    && !filler.add(chunk, position, row, field -> tokenValue(row, values, field))) {
                return false;
            }
            remember(chunk, topic, values);
            chunk.end = Mark.of(position);
        }
        chunk.end = Mark.through(from.sequence());
        message = null;
        changesets = List.of();
        return true;
    }

    private Cells valuesAfter(String topic, List<Changeset> changes) {
        if (lastValues == null) {
            return Cells.NONE;
        }
        Cells values = lastValues.of(topic);
        for (Changeset change : changes) {
            values = change.late() ? values : values.with(change.cells());
        }
        return values;
    }

    private void remember(Chunk chunk, String topic, Cells values) {
        if (lastValues != null) {
            lastValues.set(topic, values);
            chunk.lastValues.put(topic, values);
        }
    }

    private RowContent valuesRow(String topic, Cells values, BoundSubscription subscription) {
        Changeset change = changesets.get(nextRow);
        boolean full = subscription.selection().emitFullRow() && lastValues != null && !change.late();
        return RowContent.values(
                topic, change.timeMicros(), change.late() || isCatchUp(), full ? values : change.cells());
    }

    private RowContent rawRow(StoredMessage stored) {
        Samples samples = stored.samples();
        boolean late = samples.size() > 0;
        for (int sample = 0; sample < samples.size(); sample++) {
            late &= samples.late(sample);
        }
        return RowContent.raw(
                stored.topic(),
                stored.arrivalMicros(),
                late || isCatchUp(),
                stored.message().payload());
    }

    private @Nullable Value tokenValue(RowContent row, Cells values, String field) {
        if (!isCatchUp()) {
            return values.valueOf(field);
        }
        Value own = row.cells().valueOf(field);
        return own != null ? own : CurrentRows.valueOf(hub.dictionary(), row.instance(), field);
    }

    private boolean isCatchUp() {
        return lane.kind() == Lane.Kind.CATCH_UP;
    }

    /** Gives up what is more than {@code limit} messages behind, a bounded part at a time. Null if nothing is. */
    @Nullable
    Chunk drop(long limit, long atMost) throws IOException {
        long excess = feed.backlog() - takenMessages - limit;
        if (excess <= 0 || message != null) {
            return null;
        }
        Chunk chunk = new Chunk(this, done);
        chunk.dropped = true;
        feed.skip(Math.min(excess, atMost), skipped -> {
            if (lastValues != null) {
                String topic = skipped.record().topic();
                remember(
                        chunk,
                        topic,
                        valuesAfter(topic, Changeset.of(skipped.record().samples(), hub.dictionary())));
            }
            chunk.end = Mark.through(skipped.sequence());
            chunk.items++;
        });
        takenMessages += chunk.items;
        return chunk.items > 0 ? chunk : null;
    }

    @Override
    boolean hasMore() {
        return message != null || feed.hasMore();
    }

    @Override
    void confirm(Chunk chunk) {
        done = done.max(chunk.end);
        takenMessages -= chunk.items;
        feed.confirm(chunk.end.wholeSequence(), chunk.items);
        if (lastValues != null) {
            lastValues.confirm(chunk.lastValues);
        }
    }

    @Override
    void rewind() {
        super.rewind();
        feed.rewind();
        takenMessages = 0;
        message = null;
        if (lastValues != null) {
            lastValues.rewind();
        }
    }

    @Override
    boolean recognises(Position position) {
        return hub.journal().epochOf(position.sequence()).equals(OptionalLong.of(position.epoch()));
    }

    @Override
    long backlog() {
        return feed.backlog();
    }

    @Override
    boolean isFinished() {
        return isCatchUp() && feed.cursor() >= feed.until();
    }

    @Override
    LaneRecord record() {
        Mark mark = done.max(Mark.through(feed.cursor()));
        return new LaneRecord(
                lane,
                mark,
                feed.until(),
                feed.interest().filter().toString(),
                0,
                rewindWindow.start(mark.wholeSequence()));
    }

    @Override
    void saved(LaneRecord record) {
        feed.keepAfter(record.done().wholeSequence());
        feed.holdBack(record.rewindAfter() < record.done().wholeSequence() ? record.rewindAfter() : Feed.ENDLESS);
    }

    @Override
    void close() {
        feed.close();
    }
}
