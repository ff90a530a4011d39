package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Enumeration;
import io.tagwell.engine.model.Instance;
import io.tagwell.engine.model.Leaf;
import io.tagwell.engine.model.ModelType;
import io.tagwell.engine.model.Property;
import io.tagwell.engine.model.TypeShape;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.XsdType;
import io.tagwell.engine.model.view.KnownInstances;
import io.tagwell.rest.http.Json;
import io.tagwell.runtime.row.JsonRows;
import java.io.IOException;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compiled types and instances, as the API shows them. What a thing does not have is left out. */
final class ModelJson {
    private ModelJson() {}

    static Json.Streamed types(World world) {
        return json -> {
            json.writeStartObject();
            json.writeNumberField("generation", world.generation());
            json.writeArrayFieldStart("types");
            for (ModelType type : world.types()) {
                writeType(json, type);
            }
            json.writeEndArray();
            json.writeEndObject();
        };
    }

    private static void writeType(JsonGenerator json, ModelType type) throws IOException {
        TypeShape shape = type.shape();
        json.writeStartObject();
        json.writeStringField("uri", shape.uri());
        json.writeStringField("kind", shape.kind().spelling());
        writeIfThere(json, "label", shape.label());
        writeIfThere(json, "parentUri", shape.parentUri());
        writeIfThere(json, "endpoints", shape.endpoints());
        if (shape.enumeration() != null) {
            writeMembers(json, shape.enumeration());
        }
        if (shape.kind().hasInstances()) {
            json.writeArrayFieldStart("properties");
            for (Property property : type.properties()) {
                writeProperty(json, property);
            }
            json.writeEndArray();
        }
        json.writeEndObject();
    }

    private static void writeMembers(JsonGenerator json, Enumeration enumeration) throws IOException {
        json.writeStringField("keyType", enumeration.keyType().uri());
        json.writeArrayFieldStart("members");
        for (Enumeration.Member member : enumeration.members()) {
            json.writeStartObject();
            writeValue(json, "key", member.key(), enumeration.keyType());
            json.writeStringField("name", member.name());
            writeIfThere(json, "label", member.label());
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void writeProperty(JsonGenerator json, Property property) throws IOException {
        json.writeStartObject();
        json.writeStringField("uri", property.uri());
        json.writeStringField("name", property.name());
        writeIfThere(json, "label", property.label());
        json.writeStringField(
                "type",
                Objects.requireNonNullElse(
                        property.node().enumTypeUri(), property.node().typeUri()));
        json.writeArrayFieldStart("columns");
        for (Leaf leaf : property.leaves()) {
            json.writeStartObject();
            json.writeStringField("column", leaf.name());
            json.writeStringField("type", leaf.type().uri());
            writeIfThere(
                    json,
                    "enumTypeUri",
                    leaf.enumeration() == null ? null : leaf.enumeration().uri());
            writeIfThere(json, "isTimeAxis", leaf.timeAxis() ? true : null);
            json.writeStringField("from", leaf.source().name().toLowerCase(Locale.ROOT));
            writeIfThere(json, "field", leaf.field());
            if (leaf.source() == Leaf.Source.CONSTANT) {
                writeValue(json, "constant", leaf.constant(), leaf.type());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    static void writeInstance(JsonGenerator json, Instance instance, KnownInstances known) throws IOException {
        json.writeStringField("uri", instance.uri());
        json.writeStringField("type", instance.type().uri());
        writeIfThere(json, "label", instance.label());
        writeIfThere(json, "topic", instance.topic());
        json.writeBooleanField("listed", instance.listed());
        json.writeObjectFieldStart("values");
        for (Leaf leaf : instance.type().leaves()) {
            KnownInstances.Cell cell = known.cell(instance, leaf);
            if (cell != null) {
                json.writeObjectFieldStart(leaf.name());
                writeIfThere(json, "time", cell.timeMicros() == null ? null : Json.time(cell.timeMicros()));
                writeValue(json, "value", cell.value(), leaf.type());
                json.writeNumberField("quality", cell.quality());
                writeIfThere(json, "error", cell.fault());
                json.writeEndObject();
            }
        }
        json.writeEndObject();
    }

    private static void writeValue(JsonGenerator json, String key, Value value, XsdType type) throws IOException {
        json.writeFieldName(key);
        boolean time = type == XsdType.DATE_TIME && !value.isNull();
        JsonRows.writeValue(json, time ? Value.of(Json.time(value.asLong())) : value);
    }

    private static void writeIfThere(JsonGenerator json, String key, @Nullable Object value) throws IOException {
        if (value != null) {
            json.writeObjectField(key, value);
        }
    }
}
