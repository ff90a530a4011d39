package io.tagwell.testkit;

import io.tagwell.api.Status;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Subscription;
import io.tagwell.runtime.row.JsonRows;
import io.tagwell.runtime.row.RowContent;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** A destination's context for tests. */
public final class RecordingDestinationContext extends RecordingContext implements DestinationContext {
    /** Why the destination takes no writes for now. */
    public record Pause(Status status, String detail) {}

    private final List<String> warnings = new CopyOnWriteArrayList<>();
    private final List<Exception> failures = new CopyOnWriteArrayList<>();
    private final Map<String, List<RowContent>> currentRows = new ConcurrentHashMap<>();
    private final Map<String, TestType> types = new ConcurrentHashMap<>();
    private volatile @Nullable Pause pause;

    public RecordingDestinationContext() {
        this("brg_7e5701");
    }

    public RecordingDestinationContext(String id) {
        super(id);
    }

    @Override
    public byte[] json(Row row) {
        return JsonRows.of(row, Instant.now());
    }

    @Override
    public Batch currentValues(Subscription subscription) {
        TestLane lane = new TestLane(
                subscription, Lane.Kind.SNAPSHOT, types.getOrDefault(subscription.name(), TestType.named("")));
        return lane.batch(lane.place(currentRows.getOrDefault(subscription.name(), List.of())));
    }

    /** Sets what {@link #currentValues} gives, which is no rows at first. */
    public void setCurrentValues(Subscription subscription, List<RowContent> rows) {
        currentRows.put(subscription.name(), List.copyOf(rows));
    }

    /** Sets the columns that {@link #currentValues} has while it has no rows. */
    public void setType(Subscription subscription, TestType type) {
        types.put(subscription.name(), type);
    }

    @Override
    public void fail(Exception cause) {
        failures.add(cause);
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
    }

    /** What was passed to {@link #warn}. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** What was passed to {@link #fail}. */
    public List<Exception> failures() {
        return List.copyOf(failures);
    }

    @Override
    public void pause(Status status, String detail) {
        pause = new Pause(status, detail);
    }

    @Override
    public void resume() {
        pause = null;
    }

    public Optional<Pause> paused() {
        return Optional.ofNullable(pause);
    }
}
