package io.tagwell.engine.delivery.lanes;

import io.tagwell.engine.delivery.store.Span;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What waits for one subscription.
 *
 * @param orphaned whether the configuration no longer names it
 * @param error what the model lacks of what it names
 * @param backlog matching messages, and replayed rows, that are not confirmed
 * @param backlogAge since the oldest of those messages arrived
 * @param dropped messages that {@code DropOldest} or {@code MaxBacklogBytes} has given up
 * @param gap the times of their samples, until a backfill has covered them
 */
public record SubscriptionStatus(
        String name,
        boolean orphaned,
        @Nullable String error,
        long backlog,
        Duration backlogAge,
        long heldRows,
        long deadLetters,
        long dropped,
        @Nullable Span gap) {}
