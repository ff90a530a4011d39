package io.tagwell.engine.delivery;

import java.time.Duration;

/**
 * What waits for one subscription.
 *
 * @param orphaned whether the configuration no longer names it
 * @param backlog matching messages, and replayed rows, that are not confirmed
 * @param backlogAge since the oldest of those messages arrived
 * @param dropped messages that {@code DropOldest} has skipped
 */
public record SubscriptionStatus(
        String name, boolean orphaned, long backlog, Duration backlogAge, long deadLetters, long dropped) {}
