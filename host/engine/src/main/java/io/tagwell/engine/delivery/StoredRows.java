package io.tagwell.engine.delivery;

import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;

/** The stored form of rows and cells. Whatever holds them carries the format's version. */
final class StoredRows {
    static final int VERSION = 1;

    private StoredRows() {}

    static void write(RowContent row, BinaryWriter out) {
        out.text(row.kind().name()).text(row.instance()).int64(row.timeMicros()).flag(row.historical());
        write(row.cells(), out);
        out.bytes(row.payload());
    }

    static RowContent readRow(BinaryReader in) {
        return new RowContent(
                RowKind.valueOf(in.text()), in.text(), in.int64(), true, in.flag(), null, readCells(in), in.bytes());
    }

    static void write(Cells cells, BinaryWriter out) {
        out.varint(cells.size());
        long time = 0;
        for (int cell = 0; cell < cells.size(); cell++) {
            out.text(cells.fields()[cell]).value(cells.values()[cell]).varint(cells.qualities()[cell]);
            out.signedVarint(cells.times()[cell] - time);
            time = cells.times()[cell];
        }
    }

    static Cells readCells(BinaryReader in) {
        Cells cells = Cells.ofSize(in.smallVarint());
        long time = 0;
        for (int cell = 0; cell < cells.size(); cell++) {
            String field = in.text();
            Value value = in.value();
            int quality = in.smallVarint();
            time += in.signedVarint();
            cells.set(cell, field, value, quality, time);
        }
        return cells;
    }
}
