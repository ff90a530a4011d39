package io.tagwell.engine.delivery.store;

import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.TypedColumn;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The stored form of rows and cells. Whatever holds them carries the format's version. */
public final class StoredRows {
    public static final int VERSION = 1;

    private static final int NO_SCHEMA = 0;
    private static final int SAME_SCHEMA = 1;
    private static final int OWN_SCHEMA = 2;

    private StoredRows() {}

    /** @param before the row that is stored just before it in the same value, whose schema it may share */
    public static void write(RowContent row, @Nullable RowContent before, BinaryWriter out) {
        out.text(row.kind().name())
                .text(row.instance())
                .int64(row.timeMicros())
                .flag(row.sampled())
                .flag(row.historical());
        TypedSchema schema = row.schema();
        if (schema == null) {
            out.u8(NO_SCHEMA);
        } else if (before != null && schema.equals(before.schema())) {
            out.u8(SAME_SCHEMA);
        } else {
            write(schema, out.u8(OWN_SCHEMA));
        }
        write(row.cells(), out);
        out.bytes(row.payload());
    }

    public static RowContent readRow(BinaryReader in, @Nullable RowContent before) {
        return new RowContent(
                RowKind.valueOf(in.text()),
                in.text(),
                in.int64(),
                in.flag(),
                in.flag(),
                switch (in.u8()) {
                    case NO_SCHEMA -> null;
                    case SAME_SCHEMA -> schemaOf(before);
                    default -> readSchema(in);
                },
                readCells(in),
                in.bytes());
    }

    private static @Nullable TypedSchema schemaOf(@Nullable RowContent before) {
        if (before == null) {
            throw new IllegalStateException("A stored row has the schema of the row before it, and there is none");
        }
        return before.schema();
    }

    private static void write(TypedSchema schema, BinaryWriter out) {
        out.varint(schema.typedColumns().size());
        for (TypedColumn column : schema.typedColumns()) {
            out.text(column.name()).text(column.property()).varint(column.path().size());
            column.path().forEach(out::text);
            out.varint(column.qualityDepth()).text(column.type().map(Enum::name).orElse(""));
        }
        out.flag(schema.namesInstance());
    }

    private static TypedSchema readSchema(BinaryReader in) {
        List<TypedColumn> columns = new ArrayList<>();
        for (int count = in.count(); columns.size() < count; ) {
            String name = in.text();
            String property = in.text();
            List<String> path =
                    IntStream.range(0, in.count()).mapToObj(unused -> in.text()).toList();
            int depth = in.smallVarint();
            String type = in.text();
            columns.add(new TypedColumn(
                    columns.size(), name, property, path, depth, type.isEmpty() ? null : DataType.valueOf(type)));
        }
        return new TypedSchema(columns, in.flag());
    }

    public static void write(Cells cells, BinaryWriter out) {
        out.varint(cells.size());
        long time = 0;
        for (int cell = 0; cell < cells.size(); cell++) {
            out.text(cells.fields()[cell]).value(cells.values()[cell]).varint(cells.qualities()[cell]);
            out.signedVarint(cells.times()[cell] - time);
            time = cells.times()[cell];
        }
    }

    public static Cells readCells(BinaryReader in) {
        Cells cells = Cells.ofSize(in.count());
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
