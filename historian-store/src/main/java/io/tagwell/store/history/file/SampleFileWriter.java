package io.tagwell.store.history.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.store.history.SeriesNames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Writes samples as row groups, with summaries of the long series. It leaves out repeats. */
public final class SampleFileWriter {
    private static final int GROUP_BYTES = 2 << 20;

    private final FileOutput out;
    private final Layout layout;
    private final SeriesNames names;
    private final long seal;
    private final StretchWriter stretches;
    private final String[] topics;
    private final String[] fields;
    private final int[] revisions;
    private Samples group;
    private long groupNameBytes;
    private Samples previous = new Samples(0);
    private int previousRow;
    private int series = -1;
    private String topic = "";
    private String field = "";
    private int revision;
    private long seriesRows;

    /** The row of the group at which the current series starts. */
    private int seriesStart;

    /** Takes what the {@code seal} column holds. */
    public SampleFileWriter(FileOutput out, Layout layout, SeriesNames names, long seal) {
        this.out = out;
        this.layout = layout;
        this.names = names;
        this.seal = seal;
        stretches = new StretchWriter(out, layout);
        topics = new String[layout.groupRows()];
        fields = new String[layout.groupRows()];
        revisions = new int[layout.groupRows()];
        group = new Samples(layout.groupRows());
    }

    /** Rows must come by series, time and arrival. */
    public void add(Samples from, int row) throws IOException {
        if (from.series(row) != series) {
            beginSeries(from.series(row));
        } else if (from.time(row) != previous.time(previousRow)) {
            revision = 0;
        } else if (from.sameValueAndQuality(row, previous, previousRow)) {
            return;
        } else {
            revision++;
        }
        previous = from;
        previousRow = row;
        topics[group.size()] = topic;
        fields[group.size()] = field;
        revisions[group.size()] = revision;
        group.addRow(series, from, row);
        if ((++seriesRows == layout.ownGroupRows() || isFull()) && seriesStart > 0) {
            endGroupAt(seriesStart);
        }
        if (isFull()) {
            endGroupAt(group.size());
        }
    }

    private boolean isFull() {
        return group.isFull() || group.bytes() + groupNameBytes >= GROUP_BYTES;
    }

    private void beginSeries(int next) throws IOException {
        if (seriesRows >= layout.ownGroupRows()) {
            endGroupAt(group.size());
        }
        series = next;
        topic = names.topic(next);
        field = names.field(next);
        groupNameBytes += (long) topic.length() + field.length();
        revision = 0;
        seriesRows = 0;
        seriesStart = group.size();
    }

    public void finish() throws IOException {
        endGroupAt(group.size());
        stretches.end();
    }

    /** Writes the first rows, and starts the next group with the rest. */
    private void endGroupAt(int rows) throws IOException {
        if (rows == 0) {
            return;
        }
        Samples ended = rows == group.size() ? group : group.copy(0, rows, rows);
        List<ColumnEncoder.Encoded> columns = new ArrayList<>();
        for (FileColumn column : FileColumn.ALL) {
            columns.add(encode(column, ended));
        }
        stretches.add(ended);
        out.addGroup(ended.extent(), rows, columns);
        int rest = group.size() - rows;
        System.arraycopy(topics, rows, topics, 0, rest);
        System.arraycopy(fields, rows, fields, 0, rest);
        System.arraycopy(revisions, rows, revisions, 0, rest);
        group = group.copy(rows, group.size(), layout.groupRows());
        groupNameBytes = 0;
        seriesStart = 0;
    }

    private ColumnEncoder.Encoded encode(FileColumn column, Samples rows) throws IOException {
        ColumnEncoder encoder = new ColumnEncoder(column, rows);
        return switch (column) {
            case SERIES -> encoder.numbers(rows::series);
            case TOPIC -> encoder.binaries(row -> topics[row], name -> name.getBytes(UTF_8));
            case FIELD -> encoder.binaries(row -> fields[row], name -> name.getBytes(UTF_8));
            case TIME -> encoder.numbers(rows::time);
            case QUALITY -> encoder.numbers(rows::quality);
            case VALUE_DOUBLE, VALUE_LONG, VALUE_UNSIGNED, VALUE_BOOLEAN -> encoder.numbers(rows::bits);
            case VALUE_TEXT, VALUE_JSON ->
                encoder.binaries(row -> rows.value(row).asText(), text -> text.getBytes(UTF_8));
            case VALUE_BYTES ->
                encoder.binaries(row -> ByteBuffer.wrap(rows.value(row).asBytes()), ByteBuffer::array);
            case SEAL -> encoder.numbers(row -> seal);
            case REVISION -> encoder.numbers(row -> revisions[row]);
        };
    }
}
