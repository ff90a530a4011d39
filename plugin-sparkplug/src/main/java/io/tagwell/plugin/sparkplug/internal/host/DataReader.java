package io.tagwell.plugin.sparkplug.internal.host;

import com.google.protobuf.InvalidProtocolBufferException;
import io.tagwell.api.Severity;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.plugin.sparkplug.internal.host.HeldData.Held;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.jspecify.annotations.Nullable;

/**
 * Reads data by the birth that it was sent under, and by no other. Whatever is missing from a node's messages may be a
 * birth that gave its aliases new meanings. So data that needs its birth is held until the missing message comes, or
 * the next birth: if that agrees with the last, it is read, and otherwise refused.
 */
final class DataReader {
    private static final long MAX_NODE_BYTES = 4 << 20;

    /** How long a device's data may be held before its values count as stale. */
    private static final long PATIENCE_MICROS = 10_000_000;

    private final DecoderContext context;
    private final long maxBytes;
    private long heldBytes;

    DataReader(Nodes nodes, DecoderContext context) {
        this.context = context;
        maxBytes = nodes.maxHeldBytes();
        heldBytes = nodes.all().stream().mapToLong(node -> node.held.bytes()).sum();
    }

    void accept(Node node, @Nullable String id, Payload payload, long order, long now, SampleSink samples) {
        if (!mustWait(node, id, order, () -> Birth.isNeededFor(payload))) {
            readData(node, id, payload, order, now, samples);
            return;
        }
        Held held = new Held(id, order, now, Birth.isNeededFor(payload), payload.toByteArray());
        if (node.held.bytes() + held.bytes() > MAX_NODE_BYTES || heldBytes + held.bytes() > maxBytes) {
            node.needsBirth = true;
            refuse("A birth may have been missed, and there is no room for more data to wait for the next", samples);
            return;
        }
        node.held.add(held);
        heldBytes += held.bytes();
        // A busy node cannot sit out the reorder timeout.
        node.needsBirth |= !node.sequence.missesBefore(order) || node.held.bytes() > MAX_NODE_BYTES / 4;
    }

    private static boolean mustWait(Node node, @Nullable String id, long order, BooleanSupplier needsBirth) {
        Device device = node.device(id);
        if (device == null || !device.wasBorn()) {
            return node.sequence.missesBefore(order);
        }
        if (order < device.birthOrder || device.changedOrder == Device.UNREAD_BIRTH) {
            return false;
        }
        boolean gap = node.sequence.missesBetween(device.birthOrder, order);
        if ((gap || !device.birthHolds) && needsBirth.getAsBoolean()) {
            return true;
        }
        return gap && !device.takesData() && order > device.lifeOrder;
    }

    /** Reads what no longer has to wait. */
    void release(Node node, SampleSink samples) {
        if (node.held.isEmpty()) {
            return;
        }
        for (Held held : node.held.takeWhile(each -> !mustWait(node, each.device(), each.order(), each::needsBirth))) {
            SampleSink own = sinkFor(node, held, samples);
            try {
                Payload payload = Payload.parseFrom(held.payload());
                if (held.needsBirth() && predatesChange(node.device(held.device()), payload)) {
                    refuseOtherBirth(own);
                } else {
                    readData(node, held.device(), payload, held.order(), held.arrivalMicros(), own);
                }
            } catch (InvalidProtocolBufferException | IllegalArgumentException e) {
                // It must not take the message that released it down too.
                own.refuse("It cannot be read in full: " + e.getMessage());
            }
        }
    }

    /** A straggler of the session before looks, by its {@code seq}, like one that has overtaken others of this one. */
    private static boolean predatesChange(@Nullable Device device, Payload payload) {
        return device != null && payload.getTimestamp() != 0 && payload.getTimestamp() < device.changedMillis;
    }

    /** Refuses held data whose birth will never be known. */
    void giveUp(Node node, Predicate<Held> which, String reason, SampleSink samples) {
        node.held.takeWhile(which).forEach(held -> refuse(reason, sinkFor(node, held, samples)));
    }

    private SampleSink sinkFor(Node node, Held taken, SampleSink samples) {
        heldBytes -= taken.bytes();
        return samples.forEarlier(new Message(taken.topic(node), taken.payload(), Qos.AT_MOST_ONCE, false));
    }

    /** What a device shows is no longer its present if newer data has waited for long. */
    void markOverdue(Node node, long now, SampleSink samples) {
        for (Held held : node.held.oldest()) {
            Device device = node.device(held.device());
            if (device != null
                    && device.life == Device.Life.ONLINE
                    && Math.abs(now - held.arrivalMicros()) >= PATIENCE_MICROS) {
                device.becomeStale(Device.Life.DOUBTED, now, samples);
                context.event(Severity.WARNING, "Data of " + node + " waits, since it has not sent its births again");
            }
        }
    }

    private void readData(Node node, @Nullable String id, Payload payload, long order, long now, SampleSink samples) {
        Device device = node.device(id);
        if (device == null || !device.wasBorn()) {
            node.needsBirth = true;
            refuse(
                    "No birth of this " + (id == null ? "node" : "device") + " is known, so its data cannot be read",
                    samples);
        } else if (order < device.changedOrder && Birth.isNeededFor(payload)) {
            node.needsBirth |= order > device.birthOrder;
            refuseOtherBirth(samples);
        } else if (order > device.lifeOrder && device.takesData()) {
            device.life = Device.Life.ONLINE;
            read(device, device.birth, Readings.Kind.DATA, payload, order, now, samples);
        } else {
            node.needsBirth |= order > device.lifeOrder;
            read(device, device.birth, Readings.Kind.PAST, payload, order, now, samples);
        }
    }

    private void refuseOtherBirth(SampleSink samples) {
        refuse("The node has changed its aliases or types, and which of them this message uses is not known", samples);
    }

    private void refuse(String reason, SampleSink samples) {
        context.count("withoutBirth");
        samples.refuse(reason);
    }

    void read(
            Device device, Birth birth, Readings.Kind kind, Payload payload, long order, long now, SampleSink samples) {
        Readings readings = new Readings(device, kind, order, now, samples).read(birth, payload);
        if (readings.metUnknownMetric()) {
            device.node.needsBirth = true;
            context.count("withoutBirth");
        }
        if (readings.metWrongClock()) {
            context.event(
                    Severity.WARNING,
                    "The clock of " + device.node
                            + " is over 10 minutes ahead, so its metrics take their arrival time");
        }
    }
}
