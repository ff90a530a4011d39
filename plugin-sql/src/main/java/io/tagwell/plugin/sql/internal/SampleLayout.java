package io.tagwell.plugin.sql.internal;

import io.tagwell.api.destination.Row;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A line for each sample of a topic. The envelope's columns follow only where the operator names them. */
final class SampleLayout implements Layout {
    private static final List<Heading> OWN = List.of(
            new Heading("Topic", SqlType.TEXT),
            new Heading("Field", SqlType.TEXT),
            new Heading("Time", SqlType.TIME),
            new Heading("Number", SqlType.DOUBLE),
            new Heading("Text", SqlType.TEXT),
            new Heading("Quality", SqlType.INTEGER));
    private static final long EXACT_AS_DOUBLE = 1L << 53;

    private final int[] envelope;
    private final List<Heading> headings;

    SampleLayout(Predicate<String> named) {
        List<Heading> all = PropertyLayout.ENVELOPE;
        envelope = IntStream.range(0, all.size())
                .filter(at -> named.test(all.get(at).name()))
                .toArray();
        headings = Stream.concat(OWN.stream(), Arrays.stream(envelope).mapToObj(all::get))
                .toList();
    }

    @Override
    public List<Heading> headings() {
        return headings;
    }

    @Override
    public List<Line> lines(Row row, Instant emitTime) {
        List<Line> lines = new ArrayList<>(row.cellCount());
        Object[] around = envelope.length == 0
                ? new Object[0]
                : PropertyLayout.envelope(row, emitTime, PropertyLayout.ENVELOPE.size());
        for (int cell = 0; cell < row.cellCount(); cell++) {
            Value value = row.value(cell);
            String field = row.column(cell).name();
            Object[] cells = new Object[headings.size()];
            cells[0] = row.instance();
            cells[1] = field;
            cells[2] = Micros.toInstant(row.sampledMicros(cell));
            boolean number = isDouble(value);
            cells[3] = number ? value.asDouble() : Line.NULL;
            cells[4] = number || value.isNull() ? Line.NULL : value.toString();
            cells[5] = (long) row.quality(cell);
            if (value.type() == ValueType.BOOLEAN) {
                cells[3] = value.asBoolean() ? 1.0 : 0.0;
            }
            for (int at = 0; at < envelope.length; at++) {
                cells[OWN.size() + at] = around[envelope[at]];
            }
            lines.add(new Line(row, List.of(row.instance(), field), cells));
        }
        return lines;
    }

    private static boolean isDouble(Value value) {
        return value.type() == ValueType.LONG
                ? value.asLong() >= -EXACT_AS_DOUBLE && value.asLong() <= EXACT_AS_DOUBLE
                : value.type() == ValueType.DOUBLE && Double.isFinite(value.asDouble());
    }
}
