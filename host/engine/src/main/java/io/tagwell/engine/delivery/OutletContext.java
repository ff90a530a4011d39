package io.tagwell.engine.delivery;

import io.tagwell.api.PluginState;
import io.tagwell.api.Status;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.context.HostContext;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.delivery.rows.CurrentRows;
import io.tagwell.engine.delivery.rows.Member;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.GrowingSchema;
import io.tagwell.runtime.row.JsonRows;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowBatch;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.runtime.template.TokenTemplate;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The context of one open destination. */
final class OutletContext extends HostContext implements DestinationContext {
    private final HubServices hub;
    private final Runnable wake;
    private final Map<String, GrowingSchema> schemas = new ConcurrentHashMap<>();
    private final AtomicInteger pauses = new AtomicInteger();
    private volatile @Nullable PluginFailure failure;
    private volatile @Nullable Condition pause;

    OutletContext(HubServices hub, String id, Object plugin, PluginState state, Secrets secrets, Runnable wake) {
        super(hub, id, plugin, state, secrets);
        this.hub = hub;
        this.wake = wake;
    }

    @Override
    public byte[] json(Row row) {
        return JsonRows.of(row, hub.clock().instant());
    }

    @Override
    public Batch currentValues(Subscription subscription) {
        BoundSubscription bound = (BoundSubscription) subscription;
        Scope scope;
        try {
            scope = new Scopes(hub.models(), hub.dictionary(), bound.selection(), unreported -> {}).today();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Map<String, Cells> topics = CurrentRows.values(scope.knownTopics(hub.dictionary()), Long.MAX_VALUE);
        List<PlacedRow> rows = new ArrayList<>();
        long epoch = hub.journal().epoch();
        long now = Micros.of(hub.clock().instant());
        for (Member member : scope.members(topics.keySet())) {
            Cells values = CurrentRows.of(member, topics);
            RowContent row = member.birth(values, now);
            try {
                if (row != null && Objects.equals(row.schema(), scope.schema())) {
                    rows.add(new PlacedRow(
                            new Position(epoch, rows.size() + 1L, 0),
                            row,
                            bound.addresses(member.subject(values), TokenTemplate.Listener.NONE)));
                }
            } catch (UnresolvedTokenException e) {
                // It has no address yet, so there is nowhere to announce it.
            }
        }
        return batch(LaneRecord.newLane(Lane.Kind.SNAPSHOT), bound, scope.schema(), rows);
    }

    /** @param typed null in {@code Topic} mode, where all of a subscription's batches share one schema that grows */
    Batch batch(Lane lane, BoundSubscription subscription, @Nullable TypedSchema typed, List<PlacedRow> rows) {
        if (typed != null) {
            return new RowBatch(lane, subscription, typed, rows);
        }
        GrowingSchema schema = schemas.computeIfAbsent(subscription.name(), unused -> new GrowingSchema());
        synchronized (schema) {
            return new RowBatch(lane, subscription, schema, rows);
        }
    }

    @Override
    public void fail(Exception cause) {
        if (failure == null) {
            failure = PluginFailure.of(cause);
        }
        wake.run();
    }

    @Override
    public void pause(Status status, String detail) {
        pause = new Condition(status, detail);
        pauses.incrementAndGet();
        wake.run();
    }

    @Override
    public void resume() {
        pause = null;
        wake.run();
    }

    void throwIfFailed() throws PluginFailure {
        PluginFailure cause = failure;
        if (cause != null) {
            throw cause;
        }
    }

    /** What to show while it is paused; otherwise null. */
    @Nullable
    Condition paused() {
        return pause;
    }

    /** Rises with each pause, so that one which has ended already is not missed. */
    int pauses() {
        return pauses.get();
    }
}
