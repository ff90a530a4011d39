package io.tagwell.engine.delivery;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Position;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.PlacedRow;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Subject;
import io.tagwell.runtime.template.TokenTemplate;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts rows in a chunk, with their addresses, up to a batch's limits. */
final class ChunkFiller {
    private static final int MAX_REMEMBERED_ADDRESSES = 100_000;

    private final BoundSubscription subscription;
    private final DeliveryOptions options;
    private final boolean readsProperties;
    private final Map<String, Map<String, String>> addressesByTopic = new HashMap<>();
    private long bytes;
    private long cells;
    private long maxCells;

    ChunkFiller(BoundSubscription subscription, DeliveryOptions options) {
        this.subscription = subscription;
        this.options = options;
        readsProperties = subscription.readsProperties();
    }

    BoundSubscription subscription() {
        return subscription;
    }

    DeliveryOptions options() {
        return options;
    }

    void begin(long cellLimit) {
        bytes = 0;
        cells = 0;
        maxCells = cellLimit;
    }

    long cells() {
        return cells;
    }

    /**
     * Adds a row, unless the chunk is full.
     *
     * @param fields the instance's values, for tokens
     */
    boolean add(Chunk chunk, Position position, RowContent row, Function<String, @Nullable Value> fields) {
        int count = chunk.rows.size() + chunk.unaddressed.size();
        long weight = row.weight();
        if (count > 0
                && (count >= options.maxBatchRows() || bytes + weight > options.maxBatchBytes() || cells >= maxCells)) {
            return false;
        }
        bytes += weight;
        cells += Math.max(1, row.cells().size());
        try {
            chunk.rows.add(new PlacedRow(position, row, addresses(row.instance(), fields)));
        } catch (UnresolvedTokenException e) {
            chunk.unaddressed.add(new Chunk.Refused(position, row, e.getMessage() + " for " + row.instance()));
        }
        return true;
    }

    private Map<String, String> addresses(String topic, Function<String, @Nullable Value> fields)
            throws UnresolvedTokenException {
        Map<String, String> addresses = addressesByTopic.get(topic);
        if (addresses == null) {
            addresses = subscription.addresses(Subject.ofTopic(topic, fields), TokenTemplate.Listener.NONE);
            if (addressesByTopic.size() >= MAX_REMEMBERED_ADDRESSES) {
                addressesByTopic.clear();
            }
            if (!readsProperties) {
                addressesByTopic.put(topic, addresses);
            }
        }
        return addresses;
    }
}
