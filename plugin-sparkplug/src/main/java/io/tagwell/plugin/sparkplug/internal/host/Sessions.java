package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.Severity;
import io.tagwell.api.decoder.DecoderContext;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.jspecify.annotations.Nullable;

/**
 * The state machine: follows each node's births, data and deaths.
 *
 * <p>A message that is out of order is not held back. Its samples are stored at once, and those of one that it has
 * overtaken become history when they come. So no sample ever depends on a timer, and a replay gives the same ones.
 */
final class Sessions {
    /** How long after a node's last birth message a device that has not been born again is taken for gone. */
    private static final long AWAIT_MICROS = 5_000_000;

    private static final int MAX_EARLY_BYTES = 1 << 20;

    private final Nodes nodes;
    private final DecoderContext context;
    private final Rebirths rebirths;
    /** The nodes that have a gap or an awaited device, and so a timer. */
    private final Set<Node> waiting = new LinkedHashSet<>();

    private final Set<Node> newlyBorn = new LinkedHashSet<>();
    private final Set<Node> warnedOfAliases = new HashSet<>();

    Sessions(Nodes nodes, DecoderContext context) {
        this.nodes = nodes;
        this.context = context;
        rebirths = new Rebirths(context);
        waiting.addAll(nodes.all());
    }

    void accept(SparkplugTopic topic, Payload payload, ReceivedMessage message, SampleSink samples)
            throws WireException {
        long now = message.arrivalMicros();
        Node known = nodes.find(topic.group(), topic.node());
        if (topic.type() == MessageType.NDEATH) {
            if (known != null) {
                nodeDeath(known, payload, now, samples);
            }
            return;
        }
        nodes.checkRoom(known == null ? 1 : 0);
        Birth birth = topic.type() == MessageType.NBIRTH || topic.type() == MessageType.DBIRTH
                ? birthOf(known, topic.device(), payload)
                : null;
        Node node = known != null ? known : nodes.obtain(topic.group(), topic.node());
        node.origin = message.origin();
        node.heardMicros = now;
        if (birth != null && topic.type() == MessageType.NBIRTH) {
            nodeBirth(node, birth, payload, now, samples);
        } else {
            inSession(node, topic, birth, payload, message, samples);
        }
        if (message.live()) {
            rebirths.settle(node, now);
        }
    }

    /** The very birth that the device has, if this one declares the same. Changes nothing, since it may refuse. */
    private Birth birthOf(@Nullable Node node, @Nullable String id, Payload payload) throws WireException {
        Device device = node == null ? null : id == null ? node.self : node.devices.get(id);
        Payload declaration = Birth.declarationOf(payload);
        if (device != null && device.birth.declaration().equals(declaration)) {
            return device.birth;
        }
        Birth birth = Birth.of(declaration);
        nodes.checkRoom(birth.size() - (device == null ? -1 : device.birth.size()));
        return birth;
    }

    private void nodeBirth(Node node, Birth birth, Payload payload, long now, SampleSink samples) {
        dropEarly(node);
        rebirths.over(node);
        node.bdSeq = Payloads.bdSeq(payload);
        node.followed = true;
        for (Device device : node.devices.values()) {
            device.aliasesHold = false;
            device.life = device.life == Device.Life.ONLINE || device.life == Device.Life.AWAITED
                    ? Device.Life.AWAITED
                    : Device.Life.OFFLINE;
            waiting.add(node);
        }
        born(node.self, birth, payload, node.sequence.restart(payload), now, samples);
    }

    private void born(Device device, Birth birth, Payload payload, long order, long now, SampleSink samples) {
        if (!birth.equals(device.birth)) {
            nodes.added(birth.size() - device.birth.size());
            device.declare(birth, now, samples);
            samples.worldChanged();
            newlyBorn.add(device.node);
        }
        device.life = Device.Life.ONLINE;
        device.lifeOrder = order;
        device.aliasesHold = true;
        device.node.bornMicros = now;
        read(device, birth, Readings.Kind.BIRTH, payload, order, now, samples);
    }

    /** A will that the broker publishes late, when the node has connected again, names the session before. */
    private void nodeDeath(Node node, Payload payload, long now, SampleSink samples) {
        OptionalLong bdSeq = Payloads.bdSeq(payload);
        if (bdSeq.isPresent() && node.bdSeq.isPresent() && !bdSeq.equals(node.bdSeq)) {
            context.count("outdatedDeaths");
            return;
        }
        rebirths.over(node);
        node.all().forEach(device -> device.becomeStale(Device.Life.OFFLINE, now, samples));
    }

    private void inSession(
            Node node,
            SparkplugTopic topic,
            @Nullable Birth birth,
            Payload payload,
            ReceivedMessage message,
            SampleSink samples) {
        long now = message.arrivalMicros();
        expireGaps(node, now);
        boolean whole = node.sequence.missing.isEmpty();
        Sequence.Place place = node.sequence.place(payload, now, message.live());
        List<Device> confirmed = List.of();
        if (node.self.life == Device.Life.DOUBTED) {
            confirmed = heardAgain(node, whole && place.follows());
        } else if (node.self.life == Device.Life.OFFLINE) {
            heardWhileDead(node, place.follows(), birth != null);
        }
        String id = topic.device();
        Device device = id == null ? node.self : node.devices.get(id);
        if (birth != null) {
            deviceBirth(nodes.obtain(node, id), birth, payload, place.order(), now, samples);
        } else if (topic.type() != MessageType.DDEATH) {
            data(node, id, payload, place.order(), now, samples);
        } else if (device != null && place.order() > device.lifeOrder) {
            device.lifeOrder = place.order();
            device.becomeStale(Device.Life.OFFLINE, Readings.timeOf(payload.getTimestamp(), now), samples);
        }
        confirmed.stream()
                .filter(each -> each.life == Device.Life.ONLINE)
                .forEach(each -> each.confirm(place.order(), now, samples));
        if (!node.sequence.missing.isEmpty()) {
            waiting.add(node);
            expireGaps(node, now);
        }
    }

    /**
     * The births are asked for even if the sequence goes on unbroken, since it would also do so after 256 lost messages.
     *
     * @return the devices whose values hold as far as can be told
     */
    private static List<Device> heardAgain(Node node, boolean nothingMissed) {
        node.needsBirth = true;
        node.sequence.missing.clear();
        List<Device> confirmed = nothingMissed
                ? node.all().stream()
                        .filter(device -> device.life == Device.Life.DOUBTED)
                        .toList()
                : List.of();
        confirmed.forEach(device -> device.life = Device.Life.ONLINE);
        node.self.life = Device.Life.ONLINE;
        return confirmed;
    }

    /** Either the death has overtaken the session's last messages, or a session has begun whose NBIRTH we lack. */
    private static void heardWhileDead(Node node, boolean sameSession, boolean deviceBirth) {
        node.needsBirth = true;
        if (!sameSession || node.bornMicros == 0) {
            node.all().forEach(device -> device.aliasesHold = false);
            node.sequence.missing.clear();
            node.bdSeq = OptionalLong.empty();
            node.followed = false;
            node.self.life = deviceBirth ? Device.Life.ONLINE : Device.Life.OFFLINE;
        }
    }

    private void deviceBirth(Device device, Birth birth, Payload payload, long order, long now, SampleSink samples) {
        Node node = device.node;
        if (order < device.lifeOrder || node.self.life == Device.Life.OFFLINE) {
            read(device, birth, Readings.Kind.PAST, payload, order, now, samples);
            return;
        }
        born(device, birth, payload, order, now, samples);
        List<Node.Early> overtakers = node.early.stream()
                .filter(early -> early.device().equals(device.id))
                .toList();
        node.early.removeIf(early -> early.device().equals(device.id));
        overtakers.forEach(
                early -> data(node, device.id, early.payload(), early.order(), early.arrivalMicros(), samples));
    }

    private void data(Node node, @Nullable String id, Payload payload, long order, long now, SampleSink samples) {
        Device device = id == null ? node.self : node.devices.get(id);
        if (device != null && order < device.lifeOrder) {
            read(device, device.birth, Readings.Kind.PAST, payload, order, now, samples);
        } else if (device != null && device.takesData()) {
            device.life = Device.Life.ONLINE;
            read(device, device.birth, Readings.Kind.DATA, payload, order, now, samples);
        } else if (id != null && node.sequence.missesBefore(order) && hasRoom(node, payload)) {
            node.early.add(new Node.Early(id, payload, order, now));
        } else if (device != null && device.birth.size() > 0) {
            node.needsBirth = true;
            read(device, device.birth, Readings.Kind.PAST, payload, order, now, samples);
        } else {
            node.needsBirth = true;
            context.count("withoutBirth");
            samples.refuse(
                    "No birth of this " + (id == null ? "node" : "device") + " is known, so its data cannot be read");
        }
    }

    private static boolean hasRoom(Node node, Payload payload) {
        return node.early.size() < 256
                && node.early.stream()
                                        .mapToLong(early -> early.payload().getSerializedSize())
                                        .sum()
                                + payload.getSerializedSize()
                        <= MAX_EARLY_BYTES;
    }

    private void read(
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

    /** @return whether a gap that was live has been given up */
    private boolean expireGaps(Node node, long now) {
        if (node.sequence.missing.isEmpty() && node.early.isEmpty()) {
            return false;
        }
        Sequence.Gap gap = node.sequence.expire(
                now, context.settings().get(SparkplugSettings.REORDER_TIMEOUT).toNanos() / 1000);
        if (gap != null) {
            context.count("gaps");
            context.event(Severity.WARNING, "Messages of " + node + " are missing from its sequence");
            node.followed = false;
        }
        if (node.sequence.missing.isEmpty()) {
            node.needsBirth = true;
            dropEarly(node);
        }
        return gap != null && gap.live();
    }

    private void dropEarly(Node node) {
        if (!node.early.isEmpty()) {
            node.early.forEach(early -> context.count("withoutBirth"));
            context.event(Severity.WARNING, "Data of " + node + " cannot be read: the birth of its device never came");
            node.early.clear();
        }
    }

    /** The nodes that were reached this way may have died unheard. */
    void interrupted(String origin, long now, SampleSink samples) {
        for (Node node : nodes.all()) {
            if (node.origin.equals(origin)) {
                node.followed = false;
                node.all()
                        .forEach(device -> device.becomeStale(
                                device.takesData() ? Device.Life.DOUBTED : Device.Life.OFFLINE, now, samples));
            }
        }
    }

    void idle(long now, SampleSink samples) {
        waiting.removeIf(node -> !isStillWaiting(node, now, samples));
        rebirths.sendDeferred(now);
        newlyBorn.forEach(this::checkAliases);
        newlyBorn.clear();
    }

    private boolean isStillWaiting(Node node, long now, SampleSink samples) {
        if (expireGaps(node, now) && node.self.life == Device.Life.ONLINE) {
            rebirths.settle(node, now);
        }
        List<Device> awaited = node.devices.values().stream()
                .filter(device -> device.life == Device.Life.AWAITED)
                .toList();
        if (now - node.bornMicros >= AWAIT_MICROS) {
            awaited.forEach(device -> device.becomeStale(Device.Life.OFFLINE, now, samples));
        }
        return !awaited.isEmpty() || !node.sequence.missing.isEmpty();
    }

    private void checkAliases(Node node) {
        Set<Long> seen = new HashSet<>();
        boolean shared = node.all().stream()
                .filter(device -> device.aliasesHold)
                .flatMap(device -> device.birth.top().byName.values().stream())
                .anyMatch(metric -> metric.declared().hasAlias()
                        && !seen.add(metric.declared().getAlias()));
        if (shared && warnedOfAliases.add(node)) {
            context.event(
                    Severity.WARNING,
                    "The node " + node
                            + " gives one alias to several metrics. Each alias is read within its own device");
        }
    }
}
