package io.tagwell.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.value.Micros;
import io.tagwell.runtime.row.BoundSubscription;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.TypedSchema;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A type of the model, for making the rows that the hub would make of it. Immutable.
 *
 * <pre>{@code
 * TestType filler = TestType.named("urn:demo:Filler")
 *         .with("urn:demo:flowRate", DataType.DOUBLE)
 *         .with("urn:demo:pressure", List.of("Value"), DataType.FLOAT);
 * TestLane lane = TestLane.of(setup, filler);
 * lane.batch(lane.fullRow("urn:demo:F-101", Map.of("pressure.Value", Value.of(1.5))), filler.description(1));
 * }</pre>
 */
public final class TestType {
    private record Leaf(String propertyUri, List<String> below, DataType type) {
        String column() {
            return propertyUri + below.stream().map(part -> "." + part).collect(Collectors.joining());
        }

        List<String> path() {
            return Stream.concat(Stream.of(BoundSubscription.shortName(propertyUri)), below.stream())
                    .toList();
        }
    }

    private final String uri;
    private final List<Leaf> leaves;

    private TestType(String uri, List<Leaf> leaves) {
        this.uri = uri;
        this.leaves = leaves;
    }

    public static TestType named(String uri) {
        return new TestType(uri, List.of());
    }

    /** With one more scalar property. */
    public TestType with(String propertyUri, DataType type) {
        return with(propertyUri, List.of(), type);
    }

    /** With one more leaf of a compound property. Give a property's leaves one after the other. */
    public TestType with(String propertyUri, List<String> leaf, DataType type) {
        Leaf added = new Leaf(propertyUri, List.copyOf(leaf), type);
        return new TestType(
                uri, Stream.concat(leaves.stream(), Stream.of(added)).toList());
    }

    /** The columns that a subscription in this mode has. */
    TypedSchema schema(Subscription subscription) {
        if (subscription.mode() == Mode.TYPE_DESCRIPTION) {
            return TypedSchema.EMPTY;
        }
        TypedSchema.Builder builder = new TypedSchema.Builder();
        leaves.stream()
                .filter(leaf -> subscription
                        .propertyUri()
                        .map(leaf.propertyUri()::equals)
                        .orElse(true))
                .forEach(leaf -> builder.add(leaf.column(), leaf.propertyUri(), leaf.path(), 1, leaf.type()));
        return builder.build(subscription.manyInstances());
    }

    public RowContent description(long generation) {
        ObjectNode document = document(generation, false);
        for (Leaf leaf : leaves) {
            ObjectNode node = child(
                            document.withArrayProperty("schema"), leaf.path().get(0))
                    .put("uri", leaf.propertyUri());
            for (String part : leaf.below()) {
                node.put("typeUri", leaf.propertyUri() + "Type").put("kind", "compound");
                node = child(node.withArrayProperty("fields"), part);
            }
            node.put("column", leaf.column())
                    .put("typeUri", xsdName(leaf.type()))
                    .put("kind", "scalar");
        }
        return row(document);
    }

    /** The description that follows the type's deletion. */
    public RowContent tombstone(long generation) {
        return row(document(generation, true));
    }

    private RowContent row(ObjectNode document) {
        return RowContent.description(
                uri, TestLane.TIME_MICROS, document.toString().getBytes(UTF_8));
    }

    private ObjectNode document(long generation, boolean deleted) {
        ObjectNode document = JsonNodeFactory.instance.objectNode();
        document.put("typeUri", uri)
                .put("label", BoundSubscription.shortName(uri))
                .put("kind", "entity")
                .putArray("schema");
        return document.put("generation", generation)
                .put("emitTime", Micros.toInstant(TestLane.TIME_MICROS).toString())
                .put("deleted", deleted);
    }

    private static ObjectNode child(ArrayNode nodes, String name) {
        JsonNode last = nodes.path(nodes.size() - 1);
        return name.equals(last.path("name").textValue())
                ? (ObjectNode) last
                : nodes.addObject().put("name", name);
    }

    private static String xsdName(DataType type) {
        return "xsd:"
                + switch (type) {
                    case BOOLEAN -> "boolean";
                    case INT8 -> "byte";
                    case INT16 -> "short";
                    case INT32 -> "int";
                    case INT64 -> "long";
                    case UINT8 -> "unsignedByte";
                    case UINT16 -> "unsignedShort";
                    case UINT32 -> "unsignedInt";
                    case UINT64 -> "unsignedLong";
                    case FLOAT -> "float";
                    case DOUBLE -> "double";
                    case DECIMAL -> "decimal";
                    case TEXT -> "string";
                    case DATE_TIME -> "dateTime";
                    case BYTES -> "base64Binary";
                };
    }
}
