package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import io.tagwell.plugin.sparkplug.internal.wire.MetricValues;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.util.Optional;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Template;

/** Turns a value for a series into the NCMD or DCMD that writes it. */
final class Commands {
    private Commands() {}

    static Optional<Command> of(Device device, String field, Value value, boolean allowed, long nowMillis)
            throws SetupException, UnavailableException {
        Node node = device.node;
        if (device.id == null && field.equals(Payloads.REBIRTH) && value.equals(Value.TRUE)) {
            return Optional.of(Rebirths.command(node, nowMillis));
        }
        if (!allowed) {
            throw forbidden();
        }
        BornMetric metric = device.birth.leaves().stream()
                .filter(leaf -> leaf.field().equals(field))
                .findFirst()
                .orElse(null);
        if (metric == null) {
            return Optional.empty();
        }
        if (device.life != Device.Life.ONLINE) {
            throw new UnavailableException(device.topic + " is not online, and a command is not kept for later");
        }
        Metric.Builder written;
        try {
            written = MetricValues.write(
                    Payloads.named(metric.declared().getName(), metric.type(), nowMillis), metric.type(), value);
        } catch (WireException e) {
            throw new IllegalArgumentException(e.getMessage(), e);
        }
        for (BornMetric instance = metric.parent(); instance != null; instance = instance.parent()) {
            Template members = instance.declared().getTemplateValue().toBuilder()
                    .clearParameters()
                    .clearMetrics()
                    .setIsDefinition(false)
                    .addMetrics(written)
                    .build();
            written = Payloads.named(instance.declared().getName(), DataType.TEMPLATE, nowMillis)
                    .setTemplateValue(members);
        }
        // If a birth may have been missed, the alias may by now belong to another metric, and move something else.
        Metric root = metric.root().declared();
        if (root.hasAlias()
                && node.followed
                && device.birthHolds
                && node.sequence.missing.isEmpty()
                && device.birth.top().byAlias.containsKey(root.getAlias())) {
            written.clearName().setAlias(root.getAlias());
        }
        SparkplugTopic topic = new SparkplugTopic(
                node.group, device.id == null ? MessageType.NCMD : MessageType.DCMD, node.id, device.id);
        return Optional.of(new Command(
                node.origin,
                topic.message(Payload.newBuilder()
                        .setTimestamp(nowMillis)
                        .addMetrics(written)
                        .build())));
    }

    static SetupException forbidden() {
        return new SetupException(
                "Sparkplug commands move machines, and are off until Sparkplug:AllowCommands is true");
    }
}
