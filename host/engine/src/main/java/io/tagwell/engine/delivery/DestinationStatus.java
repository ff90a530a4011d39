package io.tagwell.engine.delivery;

import io.tagwell.engine.delivery.lanes.SubscriptionStatus;
import io.tagwell.engine.plugins.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one destination is doing.
 *
 * @param type empty if its record has gone from the configuration
 * @param deliveredRows since the hub started, as is {@code lastDelivery}
 */
public record DestinationStatus(
        String id,
        String name,
        String type,
        Condition condition,
        List<String> warnings,
        long deliveredRows,
        @Nullable Instant lastDelivery,
        List<SubscriptionStatus> subscriptions) {
    public long backlog() {
        return subscriptions.stream().mapToLong(SubscriptionStatus::backlog).sum();
    }

    public Duration backlogAge() {
        return subscriptions.stream()
                .map(SubscriptionStatus::backlogAge)
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    public long heldRows() {
        return subscriptions.stream().mapToLong(SubscriptionStatus::heldRows).sum();
    }

    public long deadLetters() {
        return subscriptions.stream().mapToLong(SubscriptionStatus::deadLetters).sum();
    }

    public long dropped() {
        return subscriptions.stream().mapToLong(SubscriptionStatus::dropped).sum();
    }
}
