package io.tagwell.engine.delivery.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.model.Enumeration;
import io.tagwell.engine.model.SchemaNode;
import io.tagwell.engine.model.TypeShape;
import io.tagwell.runtime.row.Cells;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.row.Selection;
import io.tagwell.runtime.row.Subject;
import io.tagwell.runtime.row.TypedSchema;
import io.tagwell.runtime.template.Token;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code TypeDescription} mode. The type is its only member, and no topic feeds it. */
record DescriptionScope(Selection selection, TypeShape shape, long generation) implements Scope, Member {
    @Override
    public TypedSchema schema() {
        return TypedSchema.EMPTY;
    }

    @Override
    public List<Member> membersOf(String topic) {
        return List.of();
    }

    @Override
    public @Nullable Member member(String uri) {
        return uri.equals(uri()) ? this : null;
    }

    @Override
    public List<Member> members(Collection<String> topics) {
        return List.of(this);
    }

    @Override
    public String uri() {
        return shape.uri();
    }

    @Override
    public @Nullable String topic() {
        return null;
    }

    @Override
    public @Nullable RowContent change(Changeset change, @Nullable Cells values, boolean first) {
        return null;
    }

    @Override
    public RowContent current(Cells values, long nowMicros) {
        return document(generation, nowMicros, false);
    }

    @Override
    public boolean differsFrom(Member before, Cells values) {
        return !(before instanceof DescriptionScope was && was.shape.equals(shape));
    }

    @Override
    public RowContent farewell(long lastGeneration, long timeMicros) {
        return document(lastGeneration, timeMicros, true);
    }

    private RowContent document(long number, long timeMicros, boolean deleted) {
        ObjectNode json = JsonNodeFactory.instance.objectNode().put("typeUri", shape.uri());
        putIfPresent(json, "label", shape.label());
        json.put("kind", shape.kind().spelling());
        putIfPresent(json, "parentUri", shape.parentUri());
        TypeShape.Endpoints endpoints = shape.endpoints();
        if (endpoints != null) {
            ObjectNode ends = json.putObject("endpoints");
            endpoints.sourceTypes().forEach(ends.putArray("sourceTypes")::add);
            endpoints.targetTypes().forEach(ends.putArray("targetTypes")::add);
        }
        addNodes(json.putArray("schema"), deleted ? List.of() : shape.schema());
        Enumeration enumeration = shape.enumeration();
        if (enumeration != null) {
            ArrayNode members = json.putObject("enumType")
                    .put("keyType", enumeration.keyType().uri())
                    .putArray("members");
            for (Enumeration.Member member : enumeration.members()) {
                putIfPresent(
                        members.addObject().put("key", member.key().toString()).put("name", member.name()),
                        "label",
                        member.label());
            }
        }
        json.put("generation", number)
                .put("emitTime", Micros.toInstant(timeMicros).toString())
                .put("deleted", deleted);
        return RowContent.description(uri(), timeMicros, json.toString().getBytes(UTF_8));
    }

    private static void addNodes(ArrayNode list, List<SchemaNode> nodes) {
        for (SchemaNode node : nodes) {
            ObjectNode json = list.addObject().put("name", node.name());
            putIfPresent(json, "uri", node.uri());
            putIfPresent(json, "column", node.column());
            json.put("typeUri", node.typeUri()).put("kind", node.kind().name().toLowerCase(Locale.ROOT));
            if (node.timeAxis()) {
                json.put("isTimeAxis", true);
            }
            putIfPresent(json, "enumTypeUri", node.enumTypeUri());
            if (node.column() == null) {
                addNodes(json.putArray("fields"), node.fields());
            }
        }
    }

    private static void putIfPresent(ObjectNode json, String key, @Nullable String text) {
        if (text != null) {
            json.put(key, text);
        }
    }

    @Override
    public Subject subject(Cells values) {
        return new Subject() {
            @Override
            public @Nullable String uri() {
                return null;
            }

            @Override
            public @Nullable String topic() {
                return null;
            }

            @Override
            public @Nullable String label(Token.Source source) {
                return source == Token.Source.TYPE ? shape.label() : null;
            }

            @Override
            public boolean declares(String property) {
                return false;
            }

            @Override
            public @Nullable String value(String property) {
                return null;
            }
        };
    }
}
