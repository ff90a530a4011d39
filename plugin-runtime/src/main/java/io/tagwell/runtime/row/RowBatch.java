package io.tagwell.runtime.row;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Column;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.Schema;
import io.tagwell.api.destination.Subscription;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;

/** The one implementation of a batch. */
public final class RowBatch implements Batch {
    private final Lane lane;
    private final BoundSubscription subscription;
    private final Schema schema;
    private final List<Row> rows;

    /** Rows of {@code Topic} mode. Adds their new fields to the schema. */
    public RowBatch(Lane lane, BoundSubscription subscription, GrowingSchema growing, List<PlacedRow> placed) {
        this.lane = lane;
        this.subscription = subscription;
        this.rows = build(placed, (name, cell) -> growing.column(name), subscription.includeWatermarks());
        this.schema = growing.current();
    }

    /** Rows of which all that have cells have this schema. */
    public RowBatch(Lane lane, BoundSubscription subscription, TypedSchema schema, List<PlacedRow> placed) {
        this.lane = lane;
        this.subscription = subscription;
        this.rows = build(placed, schema::column, subscription.includeWatermarks());
        this.schema = schema;
    }

    private static List<Row> build(
            List<PlacedRow> placed, BiFunction<String, Integer, Column> named, boolean watermarked) {
        Row[] built = new Row[placed.size()];
        String[] fields = Cells.NONE.fields();
        Column[] columns = {};
        for (int i = 0; i < built.length; i++) {
            PlacedRow row = placed.get(i);
            // Neighbours mostly have the same fields, and then share their columns.
            if (!Arrays.equals(fields, row.content().cells().fields())) {
                fields = row.content().cells().fields();
                columns = new Column[fields.length];
                for (int cell = 0; cell < fields.length; cell++) {
                    columns[cell] = named.apply(fields[cell], cell);
                }
            }
            built[i] = new BatchRow(row, columns, watermarked);
        }
        return List.of(built);
    }

    @Override
    public Lane lane() {
        return lane;
    }

    @Override
    public Subscription subscription() {
        return subscription;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public Row row(int index) {
        return rows.get(index);
    }

    @Override
    public Iterator<Row> iterator() {
        return rows.iterator();
    }
}
