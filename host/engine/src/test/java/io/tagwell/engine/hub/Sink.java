package io.tagwell.engine.hub;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.destination.WriteResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** A destination whose other side is a list, and which fails as it is told. */
final class Sink implements DestinationFactory {
    record Landed(
            Lane lane,
            Position position,
            String address,
            String cells,
            boolean historical,
            RowKind kind,
            String json) {}

    record Held(Batch batch, CompletableFuture<WriteResult> result) {}

    private final List<Landed> landed = new ArrayList<>();
    final Map<String, Position> committed = new ConcurrentHashMap<>();
    final List<Held> held = new CopyOnWriteArrayList<>();
    final AtomicInteger opens = new AtomicInteger();
    final AtomicInteger closes = new AtomicInteger();
    final AtomicInteger writes = new AtomicInteger();
    volatile DestinationContext context;
    volatile DeliveryOptions options = DeliveryOptions.DEFAULT;
    volatile Exception openFailure;
    volatile Predicate<String> poison = cells -> false;
    volatile boolean transactional;
    volatile boolean holding;
    volatile Callable<?> beforeWrite = () -> null;
    volatile Callable<?> afterCommit = () -> null;

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor("Test", "Test", List.of(), List.of(Rig.ADDRESS), true);
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext opened) throws Exception {
        opens.incrementAndGet();
        if (openFailure != null) {
            throw openFailure;
        }
        context = opened;
        return new Destination() {
            @Override
            public CompletionStage<WriteResult> write(Batch batch) throws Exception {
                writes.incrementAndGet();
                beforeWrite.call();
                if (holding) {
                    Held write = new Held(batch, new CompletableFuture<>());
                    held.add(write);
                    return write.result();
                }
                WriteResult result = land(batch);
                afterCommit.call();
                return CompletableFuture.completedFuture(result);
            }

            @Override
            public DeliveryOptions options() {
                return options;
            }

            @Override
            public Optional<Position> committed(Lane lane) {
                return Optional.ofNullable(committed.get(lane.id()));
            }

            @Override
            public void close() {
                closes.incrementAndGet();
            }
        };
    }

    synchronized WriteResult land(Batch batch) {
        List<Rejection> rejections = new ArrayList<>();
        List<Landed> good = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            Row row = batch.row(i);
            if (poison.test(cells(row))) {
                rejections.add(new Rejection(i, "poison " + cells(row)));
            } else {
                good.add(new Landed(
                        batch.lane(),
                        row.position(),
                        row.address(Rig.ADDRESS),
                        cells(row),
                        row.historical(),
                        row.kind(),
                        new String(context.json(row), UTF_8)));
            }
        }
        if (transactional && !rejections.isEmpty()) {
            return WriteResult.rolledBack(rejections);
        }
        landed.addAll(good);
        if (transactional) {
            committed.put(batch.lane().id(), batch.lastPosition());
        }
        return WriteResult.acceptedExcept(rejections);
    }

    static String cells(Row row) {
        StringJoiner text = new StringJoiner(",");
        for (int cell = 0; cell < row.cellCount(); cell++) {
            text.add(row.column(cell).name() + "=" + row.value(cell));
        }
        return row.kind() == RowKind.RAW ? new String(row.payload(), UTF_8) : text.toString();
    }

    synchronized List<Landed> landed() {
        return List.copyOf(landed);
    }

    List<String> rows() {
        return landed().stream().map(Landed::cells).toList();
    }

    List<String> rows(Lane.Kind kind) {
        return landed().stream()
                .filter(row -> row.lane().kind() == kind)
                .map(Landed::cells)
                .toList();
    }

    void awaitRows(int count) {
        Rig.eventually(() -> landed().size() >= count);
    }
}
