package io.tagwell.testkit;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.GrowingSchema;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowBatch;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.TopicSubscription;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** Builds a subscription's batches as the hub does: one lane, rising positions, resolved templates. One thread. */
public final class TestLane {
    /** The time of the rows that {@link #row} makes: 2026-05-28T20:26:40Z. */
    public static final long TIME_MICROS = 1_780_000_000_000_000L;

    private static final long EPOCH = 1;

    private final Lane lane;
    private final TopicSubscription subscription;
    private final GrowingSchema schema = new GrowingSchema();
    private long sequence;

    /** @param subscription one of those that {@link Setups#destination} made */
    public TestLane(Subscription subscription, Lane.Kind kind) {
        this.subscription = (TopicSubscription) subscription;
        this.lane = new Lane(UUID.randomUUID().toString(), kind);
    }

    /** A live lane of the set-up's first subscription. */
    public static TestLane of(DestinationSetup setup) {
        return new TestLane(setup.subscriptions().get(0), Lane.Kind.LIVE);
    }

    /** A row of good cells, in the order of their names. */
    public static RowContent row(String topic, Map<String, Value> fields) {
        return row(topic, TIME_MICROS, fields);
    }

    public static RowContent row(String topic, long timeMicros, Map<String, Value> fields) {
        Cells cells = Cells.ofSize(fields.size());
        int cell = 0;
        for (Map.Entry<String, Value> field : new TreeMap<>(fields).entrySet()) {
            cells.set(cell++, field.getKey(), field.getValue(), Quality.GOOD, timeMicros);
        }
        return RowContent.values(topic, timeMicros, false, cells);
    }

    public Lane lane() {
        return lane;
    }

    /** The lane's next batch. */
    public Batch batch(RowContent... rows) {
        return batch(place(List.of(rows)));
    }

    /** A batch of rows that have their places already, as when they are sent again. */
    public Batch batch(List<PlacedRow> rows) {
        return new RowBatch(lane, subscription, schema, rows);
    }

    /**
     * Gives the rows the lane's next positions, and their addresses.
     *
     * @throws IllegalArgumentException if a token has no value for one of them: the hub would hold that row back
     */
    public List<PlacedRow> place(List<RowContent> rows) {
        List<PlacedRow> placed = new ArrayList<>();
        for (RowContent row : rows) {
            try {
                Map<String, String> addresses = subscription.addresses(row.instance(), row.cells()::valueOf);
                placed.add(new PlacedRow(new Position(EPOCH, ++sequence, 0), row, addresses));
            } catch (UnresolvedTokenException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }
        return placed;
    }
}
