package io.tagwell.store.table;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.flatbuf.Binary;
import org.apache.arrow.flatbuf.Bool;
import org.apache.arrow.flatbuf.Buffer;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FieldNode;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Message;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.MetadataVersion;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.RecordBatch;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Utf8;

/** Arrow's IPC streaming format: a schema, record batches, and an end marker. */
public final class ArrowStream {
    /** An empty cell takes as much room as a full one, in the reader too. */
    private static final int MAX_CELLS = 1 << 20;

    private static final int CONTINUATION = -1;
    private static final int ALIGNMENT = 8;
    private static final byte[] PADDING = new byte[ALIGNMENT];

    private ArrowStream() {}

    public static TableWriter open(List<Column> columns, OutputStream out) throws IOException {
        return new Batches(columns, MAX_CELLS, new Messages(columns, out));
    }

    private record Messages(List<Column> columns, OutputStream out) implements Batches.Format {
        @Override
        public void begin() throws IOException {
            FlatBufferBuilder builder = new FlatBufferBuilder();
            int fields = Schema.createFieldsVector(
                    builder,
                    columns.stream().mapToInt(column -> field(builder, column)).toArray());
            Schema.startSchema(builder);
            Schema.addFields(builder, fields);
            writeMessage(builder, MessageHeader.Schema, Schema.endSchema(builder), 0);
        }

        @Override
        public void write(List<Cells> batch, int rows) throws IOException {
            List<Integer> lengths = new ArrayList<>();
            batch.forEach(cells -> lengths.addAll(bufferLengths(cells, rows)));
            long bodyBytes = lengths.stream().mapToLong(ArrowStream::padded).sum();

            // A FlatBuffer is built from its end.
            FlatBufferBuilder builder = new FlatBufferBuilder();
            RecordBatch.startNodesVector(builder, batch.size());
            for (int i = batch.size() - 1; i >= 0; i--) {
                FieldNode.createFieldNode(
                        builder, rows, (long) rows - batch.get(i).count());
            }
            int nodes = builder.endVector();
            RecordBatch.startBuffersVector(builder, lengths.size());
            long offset = bodyBytes;
            for (int i = lengths.size() - 1; i >= 0; i--) {
                offset -= padded(lengths.get(i));
                Buffer.createBuffer(builder, offset, lengths.get(i));
            }
            int buffers = builder.endVector();
            RecordBatch.startRecordBatch(builder);
            RecordBatch.addLength(builder, rows);
            RecordBatch.addNodes(builder, nodes);
            RecordBatch.addBuffers(builder, buffers);
            writeMessage(builder, MessageHeader.RecordBatch, RecordBatch.endRecordBatch(builder), bodyBytes);
            for (Cells cells : batch) {
                writeBuffers(cells, rows);
            }
        }

        @Override
        public void end() throws IOException {
            writePrefix(0);
        }

        private void writeBuffers(Cells cells, int rows) throws IOException {
            writePadded(Cells.bitmap(cells.filledRows, rows));
            if (cells.type.isBinary()) {
                writePadded(offsets(cells, rows));
                byte[] bytes = new byte[cells.binaryBytes()];
                ByteBuffer data = Cells.filling(bytes);
                for (int cell = 0; cell < cells.count(); cell++) {
                    data.put(cells.entry(cell));
                }
                writePadded(bytes);
            } else {
                writePadded(cells.type == Column.Type.BOOLEAN ? booleans(cells, rows) : numbers(cells, rows));
            }
        }

        private void writeMessage(FlatBufferBuilder builder, byte kind, int header, long bodyBytes) throws IOException {
            builder.finish(Message.createMessage(builder, MetadataVersion.V5, kind, header, bodyBytes, 0));
            byte[] message = builder.sizedByteArray();
            writePrefix(padded(message.length));
            writePadded(message);
        }

        private void writePrefix(int messageBytes) throws IOException {
            byte[] prefix = new byte[2 * Integer.BYTES];
            Cells.filling(prefix).putInt(CONTINUATION).putInt(messageBytes);
            out.write(prefix);
        }

        private void writePadded(byte[] bytes) throws IOException {
            out.write(bytes);
            out.write(PADDING, 0, padded(bytes.length) - bytes.length);
        }
    }

    private static int padded(int length) {
        return (length + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    }

    private static List<Integer> bufferLengths(Cells cells, int rows) {
        int bitmap = Cells.bitmapBytes(rows);
        return cells.type.isBinary()
                ? List.of(bitmap, (rows + 1) * Integer.BYTES, cells.binaryBytes())
                : List.of(bitmap, cells.type == Column.Type.BOOLEAN ? bitmap : rows * Long.BYTES);
    }

    private static byte[] offsets(Cells cells, int rows) {
        byte[] bytes = new byte[(rows + 1) * Integer.BYTES];
        ByteBuffer offsets = Cells.filling(bytes).putInt(0);
        int end = 0;
        for (int row = 0, cell = 0; row < rows; row++) {
            if (cells.filledRows.get(row)) {
                end += cells.entry(cell++).length;
            }
            offsets.putInt(end);
        }
        return bytes;
    }

    private static byte[] booleans(Cells cells, int rows) {
        BitSet values = new BitSet(rows);
        for (int cell = 0, row = -1; cell < cells.count(); cell++) {
            row = cells.filledRows.nextSetBit(row + 1);
            values.set(row, cells.bits(cell) != 0);
        }
        return Cells.bitmap(values, rows);
    }

    private static byte[] numbers(Cells cells, int rows) {
        byte[] bytes = new byte[rows * Long.BYTES];
        ByteBuffer values = Cells.filling(bytes);
        for (int cell = 0, row = -1; cell < cells.count(); cell++) {
            row = cells.filledRows.nextSetBit(row + 1);
            values.putLong(row * Long.BYTES, cells.bits(cell));
        }
        return bytes;
    }

    private record ArrowType(byte kind, int table) {}

    private static int field(FlatBufferBuilder builder, Column column) {
        int name = builder.createString(column.name());
        int children = Field.createChildrenVector(builder, new int[0]);
        ArrowType type = type(builder, column.type());
        return Field.createField(builder, name, true, type.kind, type.table, 0, children, 0);
    }

    private static ArrowType type(FlatBufferBuilder builder, Column.Type type) {
        return switch (type) {
            case TIME ->
                new ArrowType(
                        Type.Timestamp,
                        Timestamp.createTimestamp(builder, TimeUnit.MICROSECOND, builder.createString("UTC")));
            case LONG, UNSIGNED_LONG ->
                new ArrowType(Type.Int, Int.createInt(builder, Long.SIZE, type == Column.Type.LONG));
            case DOUBLE ->
                new ArrowType(Type.FloatingPoint, FloatingPoint.createFloatingPoint(builder, Precision.DOUBLE));
            case BOOLEAN -> {
                Bool.startBool(builder);
                yield new ArrowType(Type.Bool, Bool.endBool(builder));
            }
            case TEXT -> {
                Utf8.startUtf8(builder);
                yield new ArrowType(Type.Utf8, Utf8.endUtf8(builder));
            }
            case BYTES -> {
                Binary.startBinary(builder);
                yield new ArrowType(Type.Binary, Binary.endBinary(builder));
            }
        };
    }
}
