package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.RowKind;
import io.tagwell.engine.delivery.store.Refused;
import io.tagwell.runtime.row.RowContent;
import java.util.Objects;

/** Puts rows in a chunk, up to a batch's limits. */
final class ChunkFiller {
    private final Placer placer;
    private final DeliveryOptions options;
    private final InFlightBudget.Share share;
    private long bytes;
    private long cells;
    private long maxCells;
    private boolean hasSchema;

    ChunkFiller(Placer placer, DeliveryOptions options, InFlightBudget.Share share) {
        this.share = share;
        this.placer = placer;
        this.options = options;
    }

    Placer placer() {
        return placer;
    }

    DeliveryOptions options() {
        return options;
    }

    InFlightBudget.Share share() {
        return share;
    }

    void begin(long cellLimit) {
        bytes = 0;
        cells = 0;
        maxCells = cellLimit;
        hasSchema = false;
    }

    long cells() {
        return cells;
    }

    boolean isFull(Chunk chunk) {
        return chunk.rows.size() + chunk.unaddressed.size() >= options.maxBatchRows() || cells >= maxCells;
    }

    /** Adds a row or passes over one that is withheld, unless the chunk is full or has another schema. */
    boolean add(Chunk chunk, Item.Placed placed) {
        RowContent row = placed.row().content();
        if (placer.withholds(row)) {
            return true;
        }
        long weight = row.weight();
        boolean shaped = placed.refusal() == null && row.kind() != RowKind.REMOVAL;
        if (isFull(chunk)
                || (bytes > 0 && bytes + weight > options.maxBatchBytes())
                || (shaped && hasSchema && !Objects.equals(chunk.schema, row.schema()))) {
            return false;
        }
        bytes += weight;
        cells += Math.max(1, row.cells().size());
        if (shaped) {
            hasSchema = true;
            chunk.schema = row.schema();
        }
        if (placed.refusal() == null) {
            chunk.rows.add(placed.row());
        } else {
            chunk.unaddressed.add(new Refused(placed.row().position(), row, placed.refusal()));
        }
        return true;
    }

    /** Whether the chunk that was filled last has a row that decides its schema. */
    boolean hasSchema() {
        return hasSchema;
    }
}
