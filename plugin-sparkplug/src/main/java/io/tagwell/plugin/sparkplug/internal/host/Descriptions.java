package io.tagwell.plugin.sparkplug.internal.host;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.MetricValues;
import io.tagwell.plugin.sparkplug.internal.wire.PropertySets;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.util.Comparator;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Template;

/** Nodes and devices as the REST API shows them. */
final class Descriptions {
    private Descriptions() {}

    static String ofAll(Nodes nodes) {
        ObjectNode all = JsonNodeFactory.instance.objectNode();
        ArrayNode list = all.putArray("nodes");
        nodes.all().stream()
                .sorted(Comparator.comparing(node -> node.self.topic))
                .forEach(node -> list.add(summary(node.self)));
        return all.toString();
    }

    static String of(Device device) {
        ObjectNode json = summary(device);
        addMetrics(device.birth.top(), json.putArray("metrics"));
        return json.toString();
    }

    private static ObjectNode summary(Device device) {
        Node node = device.node;
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("topic", device.topic)
                .put("group", node.group)
                .put("node", node.id);
        if (device.id != null) {
            json.put("device", device.id);
        }
        String state = switch (device.life) {
            case ONLINE, AWAITED -> "Online";
            case DOUBTED -> "Unknown";
            case OFFLINE -> node.bornMicros == 0 ? "Unborn" : "Offline";
        };
        json.put("online", state.equals("Online"))
                .put("state", state)
                .put("metricCount", device.birth.leaves().size());
        if (device.id == null) {
            json.put("origin", node.origin)
                    .put("bdSeq", node.bdSeq.isPresent() ? Long.valueOf(node.bdSeq.getAsLong()) : null)
                    .put(
                            "lastBirth",
                            node.bornMicros == 0
                                    ? null
                                    : Micros.toInstant(node.bornMicros).toString())
                    .put("lastMessage", Micros.toInstant(node.heardMicros).toString())
                    .put("waitingMessages", node.held.size());
            ArrayNode devices = json.putArray("devices");
            node.devices.values().forEach(each -> devices.add(summary(each)));
        }
        return json;
    }

    private static void addMetrics(BornMetric.Scope scope, ArrayNode list) {
        for (BornMetric metric : scope.byName.values()) {
            Metric declared = metric.declared();
            ObjectNode json = list.addObject()
                    .put("field", metric.field())
                    .put("type", metric.type().toString());
            if (declared.hasAlias()) {
                json.putRawValue("alias", new RawValue(Long.toUnsignedString(declared.getAlias())));
            }
            if (declared.getTemplateValue().hasTemplateRef()) {
                json.put("template", declared.getTemplateValue().getTemplateRef());
            }
            try {
                PropertySets.read(declared.getProperties())
                        .forEach((key, value) -> put(json.withObjectProperty("properties"), key, value));
                for (Template.Parameter parameter : declared.getTemplateValue().getParametersList()) {
                    put(
                            json.withObjectProperty("parameters"),
                            parameter.getName(),
                            MetricValues.read(parameter, DataType.of(parameter.getType())));
                }
            } catch (WireException e) {
                json.put("error", "A property or parameter cannot be read: " + e.getMessage());
            }
            BornMetric.Scope members = metric.members();
            if (members != null) {
                addMetrics(members, list);
            }
        }
    }

    private static void put(ObjectNode json, String key, Value value) {
        switch (value.type()) {
            case TEXT, BYTES -> json.put(key, value.toString());
            case DOUBLE -> json.put(key, Double.isFinite(value.asDouble()) ? Double.valueOf(value.asDouble()) : null);
            default -> json.putRawValue(key, new RawValue(value.toString()));
        }
    }
}
