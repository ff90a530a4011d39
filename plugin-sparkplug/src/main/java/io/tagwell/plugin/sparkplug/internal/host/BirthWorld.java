package io.tagwell.plugin.sparkplug.internal.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.api.decoder.DeclaredWorld;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import java.io.IOException;
import java.io.StringWriter;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The world {@code main}/{@code sparkplug}. Each node and device is an instance of a type of its own. Each template is a
 * type, and each of its instances an instance, of a subtype that says which fields hold the members.
 */
final class BirthWorld {
    private static final String URN = "urn:sparkplug:";
    private static final String NODE = URN + "Node";
    private static final String DEVICE = URN + "Device";
    private static final String ANY = "xsd:anyType";
    private static final JsonFactory JSON = new JsonFactory();

    /** The templates of one name, from whichever nodes, as one type with every member that any of them has. */
    private static final class TemplateType {
        final Map<String, String> members = new LinkedHashMap<>();
        final Set<String> instanceNames = new TreeSet<>();

        void add(String member, DataType type) {
            members.merge(member, xsd(type), (one, other) -> one.equals(other) ? one : ANY);
        }
    }

    private final JsonGenerator json;
    private final List<Device> devices;
    private final Map<String, TemplateType> templates = new TreeMap<>();

    private BirthWorld(JsonGenerator json, List<Device> devices) {
        this.json = json;
        this.devices = devices;
    }

    /** Nothing until there has been a birth. */
    static Optional<DeclaredWorld> of(Nodes nodes) throws IOException {
        List<Device> born = nodes.all().stream()
                .flatMap(node -> node.all().stream())
                .filter(device -> device.birth.size() > 0)
                .toList();
        if (born.isEmpty() && !nodes.anyRemoved) {
            return Optional.empty();
        }
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            new BirthWorld(json, born).write();
        }
        return Optional.of(new DeclaredWorld("sparkplug", text.toString()));
    }

    private void write() throws IOException {
        devices.forEach(device -> collectTemplates(device.birth));
        json.writeStartObject();
        json.writeArrayFieldStart("types");
        writeType(NODE, "Edge node", null, Map.of(), "");
        writeType(DEVICE, "Device", null, Map.of(), "");
        for (Map.Entry<String, TemplateType> template : templates.entrySet()) {
            String name = template.getKey();
            writeType(templateUri(name), name, null, template.getValue().members, "");
            for (String instance : template.getValue().instanceNames) {
                writeType(
                        placedUri(name, instance),
                        name,
                        templateUri(name),
                        template.getValue().members,
                        instance + ".");
            }
        }
        for (Device device : devices) {
            Map<String, String> fields = new LinkedHashMap<>();
            device.birth.leaves().forEach(leaf -> fields.merge(leaf.field(), xsd(leaf.type()), (one, other) -> ANY));
            if (device.id == null) {
                fields.remove(Payloads.BD_SEQ);
                fields.remove(Payloads.REBIRTH);
            }
            writeType(URN + "type:" + path(device), label(device), device.id == null ? NODE : DEVICE, fields, "");
        }
        json.writeEndArray();
        json.writeArrayFieldStart("instances");
        for (Device device : devices) {
            writeInstance(URN + path(device), URN + "type:" + path(device), label(device), device);
            for (BornMetric instance : templateInstances(device.birth.top())) {
                writeInstance(
                        URN + path(device) + ":" + escape(instance.field()),
                        placedUri(templateOf(instance), instance.field()),
                        instance.field(),
                        device);
            }
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void collectTemplates(Birth birth) {
        birth.definitions().forEach((name, definition) -> {
            TemplateType type = templates.computeIfAbsent(name, unused -> new TemplateType());
            definition.leaves().forEach(member -> type.add(member.field(), member.type()));
        });
        for (BornMetric instance : templateInstances(birth.top())) {
            TemplateType type = templates.computeIfAbsent(templateOf(instance), unused -> new TemplateType());
            type.instanceNames.add(instance.field());
            below(requireNonNull(instance.members()))
                    .filter(member -> member.members() == null)
                    .forEach(member ->
                            type.add(member.field().substring(instance.field().length() + 1), member.type()));
        }
    }

    /** Nested ones too. Of two whose dotted names come out the same, the first. */
    private static List<BornMetric> templateInstances(BornMetric.Scope scope) {
        Set<String> fields = new HashSet<>();
        return below(scope)
                .filter(metric -> !templateOf(metric).isEmpty() && fields.add(metric.field()))
                .toList();
    }

    private static Stream<BornMetric> below(BornMetric.Scope scope) {
        return scope.byName.values().stream().mapMulti((metric, each) -> {
            each.accept(metric);
            BornMetric.Scope members = metric.members();
            if (members != null) {
                below(members).forEach(each);
            }
        });
    }

    private static String templateOf(BornMetric metric) {
        return metric.declared().getTemplateValue().getTemplateRef();
    }

    private void writeType(
            String uri, String label, @Nullable String parent, Map<String, String> properties, String fieldPrefix)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("uri", uri);
        json.writeStringField("label", label);
        if (parent != null) {
            json.writeStringField("parentUri", parent);
        }
        json.writeArrayFieldStart("properties");
        for (Map.Entry<String, String> property : properties.entrySet()) {
            String name = escape(property.getKey());
            json.writeStartObject();
            json.writeStringField("uri", URN + "metric:" + name);
            json.writeStringField("type", property.getValue());
            if (!fieldPrefix.isEmpty() || !name.equals(property.getKey())) {
                json.writeStringField("field", fieldPrefix + property.getKey());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }

    private void writeInstance(String uri, String type, String label, Device device) throws IOException {
        json.writeStartObject();
        json.writeStringField("uri", uri);
        json.writeStringField("type", type);
        json.writeStringField("label", label);
        json.writeStringField("topic", device.topic);
        json.writeEndObject();
    }

    private static String templateUri(String template) {
        return URN + "template:" + escape(template);
    }

    private static String placedUri(String template, String instance) {
        return URN + "template:" + escape(instance) + ":" + escape(template);
    }

    private static String path(Device device) {
        return escape(device.node.group) + "/" + escape(device.node.id)
                + (device.id == null ? "" : "/" + escape(device.id));
    }

    private static String label(Device device) {
        return device.id == null ? device.node.id : device.id;
    }

    /** Percent-encodes what would change a URI's short name, and what the model would trim or refuse. */
    private static String escape(String name) {
        StringBuilder escaped = new StringBuilder(name.length());
        for (int at = 0; at < name.length(); at++) {
            char each = name.charAt(at);
            boolean atAnEnd = at == 0 || at == name.length() - 1;
            if (each == ':'
                    || each == '%'
                    || Character.isISOControl(each)
                    || (atAnEnd && Character.isWhitespace(each))) {
                escaped.append(HexFormat.of()
                        .withPrefix("%")
                        .withUpperCase()
                        .formatHex(String.valueOf(each).getBytes(UTF_8)));
            } else {
                escaped.append(each);
            }
        }
        return escaped.toString();
    }

    private static String xsd(DataType type) {
        return switch (type) {
            case INT8 -> "xsd:byte";
            case INT16 -> "xsd:short";
            case INT32 -> "xsd:int";
            case INT64 -> "xsd:long";
            case UINT8 -> "xsd:unsignedByte";
            case UINT16 -> "xsd:unsignedShort";
            case UINT32 -> "xsd:unsignedInt";
            case UINT64 -> "xsd:unsignedLong";
            case FLOAT -> "xsd:float";
            case DOUBLE -> "xsd:double";
            case BOOLEAN -> "xsd:boolean";
            case STRING, TEXT, UUID -> "xsd:string";
            case DATE_TIME -> "xsd:dateTime";
            case BYTES, FILE -> "xsd:base64Binary";
            default -> ANY;
        };
    }
}
