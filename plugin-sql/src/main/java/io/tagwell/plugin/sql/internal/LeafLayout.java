package io.tagwell.plugin.sql.internal;

import io.tagwell.api.destination.Description;
import io.tagwell.api.destination.Row;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A line for each column of a described type. An enumeration or a tombstone has one, whose column name is empty. */
final class LeafLayout implements Layout {
    private static final List<Heading> HEADINGS = List.of(
            new Heading("TypeUri", SqlType.TEXT),
            new Heading("TypeLabel", SqlType.TEXT),
            new Heading("TypeKind", SqlType.TEXT),
            new Heading("ParentUri", SqlType.TEXT),
            new Heading("Generation", SqlType.BIGINT),
            new Heading("IsDeleted", SqlType.BOOLEAN),
            new Heading("EmitTime", SqlType.TIME),
            new Heading("ColumnName", SqlType.TEXT),
            new Heading("Ordinal", SqlType.INTEGER),
            new Heading("ColumnPath", SqlType.TEXT),
            new Heading("PropertyUri", SqlType.TEXT),
            new Heading("DataType", SqlType.TEXT),
            new Heading("ColumnKind", SqlType.TEXT),
            new Heading("EnumTypeUri", SqlType.TEXT),
            new Heading("IsTimeAxis", SqlType.BOOLEAN));

    @Override
    public List<Heading> headings() {
        return HEADINGS;
    }

    @Override
    public List<Line> lines(Row row, Instant emitTime) {
        Description type = row.description().orElseThrow();
        List<Object> ofType = List.of(
                type.typeUri(),
                cell(type.label()),
                type.kind(),
                cell(type.parentUri()),
                type.generation(),
                type.deleted(),
                emitTime);
        List<Line> lines = new ArrayList<>();
        for (Description.Leaf leaf : type.leaves()) {
            List<Object> ofLeaf = List.of(
                    leaf.column(),
                    lines.size() + 1L,
                    String.join(".", leaf.path()),
                    cell(leaf.propertyUri()),
                    leaf.typeUri(),
                    leaf.kind(),
                    cell(leaf.enumTypeUri()),
                    leaf.timeAxis());
            lines.add(new Line(
                    row,
                    lines.isEmpty() ? type.typeUri() : null,
                    Stream.concat(ofType.stream(), ofLeaf.stream()).toArray()));
        }
        if (lines.isEmpty()) {
            Stream<Object> noLeaf = Stream.iterate("", before -> Line.NULL);
            lines.add(new Line(
                    row,
                    type.typeUri(),
                    Stream.concat(ofType.stream(), noLeaf)
                            .limit(HEADINGS.size())
                            .toArray()));
        }
        return lines;
    }

    private static Object cell(Optional<String> text) {
        return text.isPresent() ? text.get() : Line.NULL;
    }
}
