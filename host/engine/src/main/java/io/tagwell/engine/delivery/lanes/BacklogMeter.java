package io.tagwell.engine.delivery.lanes;

import io.tagwell.engine.routing.Feed;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Weighs a live lane's backlog, reading each message once, and keeps a few hundred sums however long it grows. */
final class BacklogMeter {
    private static final int STEPS_PER_LIMIT = 256;
    private static final int MAX_READ_AT_ONCE = 100_000;

    private static final class Step {
        long through;
        long messages;
        long bytes;
    }

    private final Deque<Step> steps = new ArrayDeque<>();
    private long measured;
    private boolean complete;

    /** Returns the bytes that wait. */
    long measure(Feed feed, long routed, long limit) throws IOException {
        long cursor = feed.cursor();
        steps.removeIf(step -> step.through <= cursor);
        measured = feed.scan(Math.max(measured, cursor), routed, MAX_READ_AT_ONCE, message -> {
            if (steps.isEmpty() || steps.getLast().bytes + message.bytes() > limit / STEPS_PER_LIMIT) {
                steps.add(new Step());
            }
            Step step = steps.getLast();
            step.through = message.sequence();
            step.messages++;
            step.bytes += message.bytes();
        });
        complete = measured >= routed;
        return steps.stream().mapToLong(step -> step.bytes).sum();
    }

    /** How many of the newest messages fit. Long.MAX_VALUE if all do, or that is not known yet. */
    long messagesWithin(long bytes) {
        long messages = 0;
        long left = bytes;
        for (Iterator<Step> newest = steps.descendingIterator(); complete && newest.hasNext(); ) {
            Step step = newest.next();
            left -= step.bytes;
            if (left < 0) {
                return messages;
            }
            messages += step.messages;
        }
        return Long.MAX_VALUE;
    }
}
