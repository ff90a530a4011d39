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

/** The one implementation of a batch. */
public final class RowBatch implements Batch {
    private final Lane lane;
    private final TopicSubscription subscription;
    private final Schema schema;
    private final List<Row> rows;

    /** Adds the rows' new fields to the schema. */
    public RowBatch(Lane lane, TopicSubscription subscription, GrowingSchema growing, List<PlacedRow> placed) {
        this.lane = lane;
        this.subscription = subscription;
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
                    columns[cell] = growing.column(fields[cell]);
                }
            }
            built[i] = new BatchRow(row, columns, subscription.selection().includeWatermarks());
        }
        this.rows = List.of(built);
        this.schema = growing.current();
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
