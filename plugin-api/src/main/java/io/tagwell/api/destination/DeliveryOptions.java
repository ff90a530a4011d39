package io.tagwell.api.destination;

import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How the host feeds a destination. Start from {@link #DEFAULT}. Immutable. */
public final class DeliveryOptions {
    /** One batch at a time, of up to 1,000 rows or about 1 MiB, within a minute; the backlog first. */
    public static final DeliveryOptions DEFAULT = new DeliveryOptions();

    /**
     * For a destination whose users need the present first. After an outage the host sends a snapshot and live rows at
     * once, and the gap beside them on a {@link Lane.Kind#CATCH_UP} lane.
     *
     * @param cellsPerSecond the pace of that lane
     * @param rewind how much of what was confirmed just before the outage is sent again with it
     */
    public record PresentFirst(int cellsPerSecond, Duration rewind) {
        public PresentFirst {
            if (cellsPerSecond < 1 || rewind.isNegative()) {
                throw new IllegalArgumentException("The pace must be positive, and the rewind not negative");
            }
        }
    }

    /**
     * Which rows leave something behind at their address.
     *
     * @param subscriptions by name
     */
    public record Removals(Setting<Template> address, Set<String> subscriptions) {
        public Removals {
            subscriptions = Set.copyOf(subscriptions);
        }
    }

    private final int maxInFlight;
    private final int maxBatchRows;
    private final int maxBatchBytes;
    private final Duration writeTimeout;
    private final @Nullable PresentFirst presentFirst;
    private final @Nullable Removals removals;
    private final boolean heartbeats;

    private DeliveryOptions() {
        this(1, 1000, 1 << 20, Duration.ofMinutes(1), null, null, false);
    }

    private DeliveryOptions(
            int maxInFlight,
            int maxBatchRows,
            int maxBatchBytes,
            Duration writeTimeout,
            @Nullable PresentFirst presentFirst,
            @Nullable Removals removals,
            boolean heartbeats) {
        if (maxInFlight < 1 || maxBatchRows < 1 || maxBatchBytes < 1 || writeTimeout.compareTo(Duration.ZERO) <= 0) {
            throw new IllegalArgumentException("Delivery limits must be positive");
        }
        this.maxInFlight = maxInFlight;
        this.maxBatchRows = maxBatchRows;
        this.maxBatchBytes = maxBatchBytes;
        this.writeTimeout = writeTimeout;
        this.presentFirst = presentFirst;
        this.removals = removals;
        this.heartbeats = heartbeats;
    }

    /**
     * Lets this many batches be unconfirmed at once. They may complete in any order, but to keep rows in order the
     * destination must not let a batch land after an earlier one has failed.
     */
    public DeliveryOptions withMaxInFlight(int batches) {
        return new DeliveryOptions(
                batches, maxBatchRows, maxBatchBytes, writeTimeout, presentFirst, removals, heartbeats);
    }

    /** The byte limit is by estimate, and a single larger row is sent alone. */
    public DeliveryOptions withMaxBatch(int rows, int bytes) {
        return new DeliveryOptions(maxInFlight, rows, bytes, writeTimeout, presentFirst, removals, heartbeats);
    }

    public DeliveryOptions withWriteTimeout(Duration timeout) {
        return new DeliveryOptions(
                maxInFlight, maxBatchRows, maxBatchBytes, timeout, presentFirst, removals, heartbeats);
    }

    public DeliveryOptions withPresentFirst(PresentFirst present) {
        return new DeliveryOptions(
                maxInFlight, maxBatchRows, maxBatchBytes, writeTimeout, present, removals, heartbeats);
    }

    /**
     * For a destination where these subscriptions' rows leave something at their address, such as a retained message or
     * a born device. The host remembers the addresses on disk, and sends a {@link RowKind#REMOVAL} row for one that no
     * instance has any more: it has moved or left the model, or its subscription was edited or deleted.
     *
     * <p>Ask even if no subscription is named today. What a deleted subscription left is removed in another's batches.
     */
    public DeliveryOptions withRemovals(Setting<Template> address, Set<String> subscriptions) {
        Removals asked = new Removals(address, subscriptions);
        return new DeliveryOptions(
                maxInFlight, maxBatchRows, maxBatchBytes, writeTimeout, presentFirst, asked, heartbeats);
    }

    /** For a destination of JSON rows: subscriptions that include watermarks give {@link RowKind#HEARTBEAT} rows too. */
    public DeliveryOptions withHeartbeats() {
        return new DeliveryOptions(
                maxInFlight, maxBatchRows, maxBatchBytes, writeTimeout, presentFirst, removals, true);
    }

    public int maxInFlight() {
        return maxInFlight;
    }

    public int maxBatchRows() {
        return maxBatchRows;
    }

    public int maxBatchBytes() {
        return maxBatchBytes;
    }

    public Duration writeTimeout() {
        return writeTimeout;
    }

    public Optional<PresentFirst> presentFirst() {
        return Optional.ofNullable(presentFirst);
    }

    public Optional<Removals> removals() {
        return Optional.ofNullable(removals);
    }

    public boolean heartbeats() {
        return heartbeats;
    }
}
