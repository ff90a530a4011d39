package io.tagwell.engine.delivery.lanes;

import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.routing.Feed;
import java.io.IOException;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives up the oldest of a live lane's backlog, for {@code DropOldest} and {@code MaxBacklogBytes}. */
final class Trimmer {
    private static final long MAX_AT_ONCE = 200_000;

    private final Cursors cursors;
    private BacklogMeter meter = new BacklogMeter();
    private @Nullable Feed metered;
    private long maxMessages = Long.MAX_VALUE;
    private long messagesWithinBytes = Long.MAX_VALUE;

    Trimmer(Cursors cursors) {
        this.cursors = cursors;
    }

    void limitMessages(long messages) {
        maxMessages = messages;
    }

    long measure(long routed, long limit) throws IOException {
        Feed feed = cursors.live().feed();
        if (!feed.equals(metered)) {
            metered = feed;
            meter = new BacklogMeter();
        }
        return meter.measure(feed, routed, limit);
    }

    /** By the last measurement. */
    void limitBytes(long bytes) {
        messagesWithinBytes = meter.messagesWithin(bytes);
    }

    /** A chunk with no rows, or null if the backlog is within its limits. */
    @Nullable
    Chunk drop() throws IOException {
        long limit = Math.min(maxMessages, messagesWithinBytes);
        if (limit == Long.MAX_VALUE) {
            return null;
        }
        LongSummaryStatistics times = new LongSummaryStatistics();
        Chunk chunk = cursors.live().drop(limit, MAX_AT_ONCE, message -> {
            Samples samples = message.record().samples();
            IntStream.range(0, samples.size()).mapToLong(samples::timeMicros).forEach(times);
            if (samples.size() == 0) {
                times.accept(message.record().arrivalMicros());
            }
        });
        String cause = limit == maxMessages
                ? "DropOldest is skipping messages: it is more than " + limit + " behind."
                : "MaxBacklogBytes is reached, so the oldest messages are skipped.";
        // The count holds only for the messages that were weighed.
        messagesWithinBytes = chunk == null ? messagesWithinBytes : Long.MAX_VALUE;
        if (chunk != null) {
            chunk.effects.add(() ->
                    cursors.backfills().gaveUp(chunk.messages, new Span(times.getMin(), times.getMax() + 1)));
            cursors.warn(cause + " They are still in history, for a backfill.");
        }
        return chunk;
    }
}
