package io.tagwell.testkit;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.GrowingSchema;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowBatch;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Subject;
import io.tagwell.runtime.row.TypedColumn;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.runtime.template.TokenTemplate;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a subscription's batches as the hub does: one lane, rising positions, resolved templates. One thread. */
public final class TestLane {
    /** The time of the rows that {@link #row} makes: 2026-05-28T20:26:40Z. */
    public static final long TIME_MICROS = 1_780_000_000_000_000L;

    private static final long EPOCH = 1;

    private final Lane lane;
    private final BoundSubscription subscription;
    private final GrowingSchema schema = new GrowingSchema();
    private final @Nullable TypedSchema typed;
    private long sequence;

    /** @param subscription one of those that {@link Setups#destination} made */
    public TestLane(Subscription subscription, Lane.Kind kind) {
        this(subscription, kind, TestType.named(""));
    }

    /** @param type gives the columns, unless the subscription is in {@code Topic} mode */
    public TestLane(Subscription subscription, Lane.Kind kind, TestType type) {
        this.subscription = (BoundSubscription) subscription;
        this.typed = subscription.mode() == Mode.TOPIC ? null : type.schema(subscription);
        this.lane = new Lane(UUID.randomUUID().toString(), kind);
    }

    /** A live lane of the set-up's first subscription. */
    public static TestLane of(DestinationSetup setup) {
        return new TestLane(setup.subscriptions().get(0), Lane.Kind.LIVE);
    }

    /** A live lane of the set-up's first subscription, which selects from the model. */
    public static TestLane of(DestinationSetup setup, TestType type) {
        return new TestLane(setup.subscriptions().get(0), Lane.Kind.LIVE, type);
    }

    /** A topic's row of good cells, in the order of their names. */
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

    /**
     * An instance's row, in which other columns are null. {@link RowContent#asHistorical} and
     * {@link RowContent#asUnsampled} make its variants.
     *
     * @param values by their columns' paths, joined with dots: {@code pressure.Value}
     */
    public RowContent fullRow(String instance, Map<String, Value> values) {
        Map<String, Value> all = new HashMap<>(values);
        typed().columns().forEach(column -> all.putIfAbsent(String.join(".", column.path()), Value.NULL));
        return deltaRow(instance, TIME_MICROS, all, Quality.GOOD);
    }

    /** An instance's row, in which other columns are absent. */
    public RowContent deltaRow(String instance, long timeMicros, Map<String, Value> values, int quality) {
        Map<TypedColumn, Value> ordered = new TreeMap<>(Comparator.comparingInt(TypedColumn::index));
        values.forEach((path, value) -> ordered.put(requireNonNull(typed().byPath(path), "No column " + path), value));
        Cells cells = Cells.ofSize(ordered.size());
        int cell = 0;
        for (Map.Entry<TypedColumn, Value> each : ordered.entrySet()) {
            cells.set(cell++, each.getKey().name(), each.getValue(), quality, timeMicros);
        }
        return RowContent.typed(instance, timeMicros, false, typed(), cells);
    }

    public RowContent heartbeat(String instance) {
        return RowContent.heartbeat(instance, TIME_MICROS, typed());
    }

    public static RowContent removal(String instance, String address) {
        return RowContent.removal(instance, TIME_MICROS, address);
    }

    private TypedSchema typed() {
        return requireNonNull(typed, "A Topic subscription has no typed rows");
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
        TypedSchema own = rows.stream()
                .map(row -> row.content().schema())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(typed);
        return own == null
                ? new RowBatch(lane, subscription, schema, rows)
                : new RowBatch(lane, subscription, own, rows);
    }

    /**
     * Gives the rows the lane's next positions, and their addresses. Tokens read the row's own cells, and a label is
     * the short name.
     *
     * @throws IllegalArgumentException if a token has no value for one of them: the hub would hold that row back
     */
    public List<PlacedRow> place(List<RowContent> rows) {
        List<PlacedRow> placed = new ArrayList<>();
        for (RowContent row : rows) {
            try {
                Map<String, String> addresses = row.kind() == RowKind.REMOVAL
                        ? subscription.templates().keySet().stream()
                                .collect(Collectors.toMap(key -> key, key -> row.removedAddress()))
                        : subscription.addresses(Subject.ofRow(row), TokenTemplate.Listener.NONE);
                placed.add(new PlacedRow(new Position(EPOCH, ++sequence, 0), row, addresses));
            } catch (UnresolvedTokenException e) {
                throw new IllegalArgumentException(e.getMessage(), e);
            }
        }
        return placed;
    }
}
