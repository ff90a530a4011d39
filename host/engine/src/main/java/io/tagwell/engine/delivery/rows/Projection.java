package io.tagwell.engine.delivery.rows;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.destination.DataType;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Enumeration;
import io.tagwell.engine.model.Instance;
import io.tagwell.engine.model.Leaf;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.Property;
import io.tagwell.engine.model.SchemaNode;
import io.tagwell.engine.model.XsdType;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.runtime.template.Token;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a topic's cells into the columns of one subscription, for the instances of one type. Immutable. */
final class Projection {
    /** Which columns a row has. */
    enum Fill {
        /** All, with null where there is no value. */
        EVERY,
        /** Those that have a value. */
        KNOWN,
        /** Those of the given cells, each compound whole. */
        ARRIVED
    }

    private static final int[] NO_COLUMNS = {};

    private final Selection selection;
    private final ModelType declared;
    private final BiConsumer<String, Supplier<String>> warnOnce;
    private final Leaf[] leaves;
    private final String[] names;
    /** For each column, one of the same compound that reads a field; or itself. */
    private final int[] sampledSibling;

    private final TypedSchema schema;
    private final Map<String, int[]> columnsByField = new HashMap<>();
    private final Map<String, Leaf> leavesByToken = new HashMap<>();
    private final Set<String> parentsByToken = new HashSet<>();

    /**
     * @param declared gives the columns
     * @param actual it or a subtype, whose leaves fill them and whose properties tokens may name
     */
    Projection(
            Selection selection, ModelType declared, ModelType actual, BiConsumer<String, Supplier<String>> warnOnce) {
        this.selection = selection;
        this.declared = declared;
        this.warnOnce = warnOnce;
        leaves = declared.leaves().stream()
                .filter(leaf ->
                        selection.propertyUri().isEmpty() || leaf.propertyUri().equals(selection.propertyUri()))
                .map(leaf -> actual.leaves().get(leaf.index()))
                .toArray(Leaf[]::new);
        names = Arrays.stream(leaves).map(Leaf::name).toArray(String[]::new);
        TypedSchema.Builder builder = new TypedSchema.Builder();
        Map<List<String>, Integer> sampledByCompound = new HashMap<>();
        for (int column = 0; column < leaves.length; column++) {
            Leaf leaf = leaves[column];
            builder.add(
                    leaf.name(),
                    leaf.propertyUri(),
                    leaf.path(),
                    compoundOf(leaf).size(),
                    dataType(leaf));
            if (leaf.field() != null) {
                sampledByCompound.putIfAbsent(keyOfCompound(leaf), column);
                columnsByField.merge(
                        leaf.field(),
                        new int[] {column},
                        (some, one) -> IntStream.concat(Arrays.stream(some), Arrays.stream(one))
                                .toArray());
            }
        }
        schema = builder.build(selection.instanceUri().isEmpty());
        sampledSibling = IntStream.range(0, leaves.length)
                .map(column -> sampledByCompound.getOrDefault(keyOfCompound(leaves[column]), column))
                .toArray();
        for (Leaf leaf : actual.leaves()) {
            leavesByToken.putIfAbsent(String.join(".", leaf.path()), leaf);
            leavesByToken.putIfAbsent(leaf.name(), leaf);
            for (int depth = 1; depth < leaf.path().size(); depth++) {
                parentsByToken.add(String.join(".", leaf.path().subList(0, depth)));
            }
        }
    }

    /** The start of its path that names what is sampled as one: the property, or a composite's member. */
    private List<String> compoundOf(Leaf leaf) {
        SchemaNode node = requireNonNull(declared.property(leaf.propertyUri())).node();
        int depth = 1;
        while (node.kind() == SchemaNode.Kind.COMPOSITE) {
            String name = leaf.path().get(depth++);
            node = node.fields().stream()
                    .filter(field -> field.name().equals(name))
                    .findFirst()
                    .orElseThrow();
        }
        return leaf.path().subList(0, depth);
    }

    private List<String> keyOfCompound(Leaf leaf) {
        return Stream.concat(Stream.of(leaf.propertyUri()), compoundOf(leaf).stream())
                .toList();
    }

    private boolean isSpelt(Leaf leaf) {
        return leaf.enumeration() != null && selection.enumValues() != Selection.EnumValues.KEY;
    }

    private @Nullable DataType dataType(Leaf leaf) {
        return switch (isSpelt(leaf) ? XsdType.STRING : leaf.type()) {
            case BOOLEAN -> DataType.BOOLEAN;
            case BYTE -> DataType.INT8;
            case SHORT -> DataType.INT16;
            case INT -> DataType.INT32;
            case LONG, INTEGER, NON_NEGATIVE_INTEGER, POSITIVE_INTEGER -> DataType.INT64;
            case UNSIGNED_BYTE -> DataType.UINT8;
            case UNSIGNED_SHORT -> DataType.UINT16;
            case UNSIGNED_INT -> DataType.UINT32;
            case UNSIGNED_LONG -> DataType.UINT64;
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case DECIMAL -> DataType.DECIMAL;
            case STRING, ANY_URI, DATE, TIME, DURATION -> DataType.TEXT;
            case DATE_TIME -> DataType.DATE_TIME;
            case BASE64_BINARY, HEX_BINARY -> DataType.BYTES;
            case ANY_TYPE -> null;
        };
    }

    TypedSchema schema() {
        return schema;
    }

    Fill snapshotFill() {
        return selection.emitFullRow() ? Fill.EVERY : Fill.KNOWN;
    }

    /** For each column, the cell that fills it, or -1. */
    int[] locate(Instance instance, Cells source) {
        int[] found = new int[leaves.length];
        Arrays.fill(found, -1);
        for (int cell = 0; cell < source.size(); cell++) {
            for (int column : columnsByField.getOrDefault(source.fields()[cell], NO_COLUMNS)) {
                found[column] = instance.fixed(leaves[column]) == null ? cell : -1;
            }
        }
        return found;
    }

    static boolean anyFound(int[] found) {
        for (int cell : found) {
            if (cell >= 0) {
                return true;
            }
        }
        return false;
    }

    boolean hasStatics(Instance instance) {
        return Arrays.stream(leaves).anyMatch(leaf -> instance.statics().get(leaf.index()) != null);
    }

    Cells cells(Instance instance, Cells source, int[] found, Fill fill, long timeMicros) {
        Value[] values = new Value[leaves.length];
        int[] qualities = new int[leaves.length];
        long[] times = new long[leaves.length];
        BitSet unfit = new BitSet(0);
        for (int column = 0; column < leaves.length; column++) {
            Leaf leaf = leaves[column];
            int cell = found[column];
            qualities[column] = cell < 0 ? Quality.GOOD : source.qualities()[cell];
            times[column] = cell < 0 ? timeMicros : source.times()[cell];
            Value value = cell < 0
                    ? instance.fixed(leaf)
                    : leaf.cell(source.values()[cell], times[column], qualities[column]);
            if (value == null && cell >= 0) {
                unfit.set(cell);
                warnUnfit(instance, leaf, source.values()[cell]);
            }
            values[column] = value == null ? Value.NULL : spelt(leaf, value);
        }
        for (int column = 0; column < leaves.length && !unfit.isEmpty(); column++) {
            if (found[column] >= 0 && unfit.get(found[column])) {
                spoil(column, values, qualities);
            }
        }
        Cells all = new Cells(names, values, qualities, times);
        return fill == Fill.EVERY
                ? all
                : only(all, column -> found[column] >= 0 || isKept(instance, column, found, fill));
    }

    /** A compound that has lost its value must not go on to say that it is good. */
    private void spoil(int column, Value[] values, int[] qualities) {
        Leaf leaf = leaves[column];
        if (leaf.source() == Leaf.Source.QUALITY) {
            values[column] = spelt(leaf, Objects.requireNonNullElse(leaf.cell(Value.NULL, 0, Quality.BAD), Value.NULL));
        }
        if (leaf.source() != Leaf.Source.VALUE || values[column].isNull()) {
            qualities[column] = Quality.BAD;
        }
    }

    private boolean isKept(Instance instance, int column, int[] found, Fill fill) {
        Leaf leaf = leaves[column];
        return instance.fixed(leaf) != null && (fill == Fill.KNOWN || found[sampledSibling[column]] >= 0);
    }

    private static Cells only(Cells all, IntPredicate wanted) {
        int[] columns = IntStream.range(0, all.size()).filter(wanted).toArray();
        Cells some = Cells.ofSize(columns.length);
        for (int cell = 0; cell < columns.length; cell++) {
            int column = columns[cell];
            some.set(cell, all.fields()[column], all.values()[column], all.qualities()[column], all.times()[column]);
        }
        return some;
    }

    private void warnUnfit(Instance instance, Leaf leaf, Value value) {
        warnOnce.accept(
                instance.uri() + " " + leaf.name(),
                () -> leaf.name() + " of " + instance.uri() + " is sent as null with bad quality: "
                        + leaf.type().whyNot(value) + ". History has what arrived.");
    }

    private Value spelt(Leaf leaf, Value key) {
        Enumeration enumeration = leaf.enumeration();
        if (enumeration == null || !isSpelt(leaf) || key.isNull()) {
            return key;
        }
        Enumeration.Member member = enumeration.member(key);
        if (member == null) {
            warnOnce.accept(
                    enumeration.uri() + "=" + key,
                    () -> "The enumeration " + enumeration.uri() + " has no member " + key
                            + ", so that key is sent as text.");
            return Value.of(key.toString());
        }
        return Value.of(selection.enumValues() == Selection.EnumValues.NAME ? member.name() : member.labelOrName());
    }

    @Nullable
    String label(Token.Source source) {
        if (source == Token.Source.TYPE) {
            return declared.label();
        }
        Property property = declared.property(selection.propertyUri());
        return property == null ? null : property.label();
    }

    boolean declares(String token) {
        return leavesByToken.containsKey(token) || parentsByToken.contains(token);
    }

    @Nullable
    String tokenText(Instance instance, String token, Cells source) {
        Leaf leaf = leavesByToken.get(token);
        if (leaf == null) {
            return null;
        }
        Value value = instance.fixed(leaf);
        for (int cell = 0; value == null && cell < source.size(); cell++) {
            if (source.fields()[cell].equals(leaf.field())) {
                value = leaf.cell(source.values()[cell], source.times()[cell], source.qualities()[cell]);
            }
        }
        if (value == null || value.isNull()) {
            return null;
        }
        return dataType(leaf) == DataType.DATE_TIME
                ? Micros.toInstant(value.asLong()).toString()
                : spelt(leaf, value).toString();
    }

    Optional<String> warningFor(Token token) {
        String name = token.field();
        boolean identity = token.identityField().isPresent();
        if (parentsByToken.contains(name)) {
            String leaf = leavesByToken.keySet().stream()
                    .filter(each -> each.startsWith(name + "."))
                    .sorted()
                    .findFirst()
                    .orElseThrow();
            return Optional.of(
                    token + " is a compound and never has a value. Name a leaf, such as [instance." + leaf + "]");
        } else if (identity && declares(name)) {
            return Optional.of(token + " is the property that " + declared.uri()
                    + " declares. For the built-in field, write [instance.@" + name + "]");
        } else if (!identity && !declares(name)) {
            return Optional.of(token + " is not a property of " + declared.uri()
                    + ", so rows will be held. Names are case-sensitive");
        }
        return Optional.empty();
    }
}
