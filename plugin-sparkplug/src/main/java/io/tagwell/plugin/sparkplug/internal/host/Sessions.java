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
import java.util.zip.CRC32C;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.jspecify.annotations.Nullable;

/**
 * The state machine: follows each node's births, data and deaths.
 *
 * <p>A message that is out of order is stored at once if the {@link DataReader} can be sure of its meaning, and those
 * that it has overtaken become history when they come. Only a message releases held data, never a timer, so a replay
 * gives the same samples.
 */
final class Sessions {
    /** How long after a node's last birth message a device that has not been born again is taken for gone. */
    private static final long AWAIT_MICROS = 5_000_000;

    private final Nodes nodes;
    private final DecoderContext context;
    private final Rebirths rebirths;
    private final DataReader reader;
    /** The nodes that have a gap, held data or an awaited device, and so a timer. */
    private final Set<Node> waiting = new LinkedHashSet<>();

    private final Set<Node> newlyBorn = new LinkedHashSet<>();
    private final Set<Node> warnedOfAliases = new HashSet<>();

    Sessions(Nodes nodes, DecoderContext context) {
        this.nodes = nodes;
        this.context = context;
        rebirths = new Rebirths(context);
        reader = new DataReader(nodes, context);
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
        reader.release(node, samples);
        if (!node.held.isEmpty()) {
            waiting.add(node);
        }
        if (message.live()) {
            rebirths.settle(node, now);
        }
    }

    /** The very birth that the device has, if this one declares the same. Changes nothing, since it may refuse. */
    private Birth birthOf(@Nullable Node node, @Nullable String id, Payload payload) throws WireException {
        Device device = node == null ? null : node.device(id);
        Payload declaration = Birth.declarationOf(payload);
        if (device != null && device.birth.declaration().equals(declaration)) {
            return device.birth;
        }
        Birth birth = Birth.of(declaration);
        nodes.checkRoom(birth.size() - (device == null ? -1 : device.birth.size()));
        return birth;
    }

    /** A birth that cannot be read has replaced the one that we have all the same. */
    void unreadable(SparkplugTopic topic) {
        Node node = nodes.find(topic.group(), topic.node());
        if (node != null && topic.type() == MessageType.NBIRTH) {
            node.doubtBirths();
            node.self.changedOrder = Device.UNREAD_BIRTH;
        } else if (node != null && topic.type() == MessageType.DBIRTH) {
            Device device = node.device(topic.device());
            if (device != null) {
                device.birthHolds = false;
                device.changedOrder = Device.UNREAD_BIRTH;
            }
        }
    }

    private void nodeBirth(Node node, Birth birth, Payload payload, long now, SampleSink samples) {
        rebirths.over(node);
        node.bdSeq = Payloads.bdSeq(payload);
        node.doubtBirths();
        node.followed = true;
        for (Device device : node.devices.values()) {
            device.life = device.life == Device.Life.ONLINE || device.life == Device.Life.AWAITED
                    ? Device.Life.AWAITED
                    : Device.Life.OFFLINE;
            waiting.add(node);
        }
        born(node.self, birth, payload, node.sequence.restart(payload), now, samples);
    }

    /** A birth that its device's death has overtaken still says what the data between them means. */
    private void born(Device device, Birth birth, Payload payload, long order, long now, SampleSink samples) {
        if (!device.wasBorn() || device.changedOrder == Device.UNREAD_BIRTH || !device.birth.agreesWith(birth)) {
            device.changedOrder = order;
            device.changedMillis = device.wasBorn() ? payload.getTimestamp() : 0;
        }
        if (!birth.equals(device.birth)) {
            nodes.added(birth.size() - device.birth.size());
            device.declare(birth, now, samples);
            samples.worldChanged();
            newlyBorn.add(device.node);
        }
        device.birthOrder = order;
        device.birthHolds = true;
        device.node.bornMicros = now;
        boolean alive = order > device.lifeOrder;
        if (alive) {
            device.life = Device.Life.ONLINE;
            device.lifeOrder = order;
        }
        reader.read(device, birth, alive ? Readings.Kind.BIRTH : Readings.Kind.PAST, payload, order, now, samples);
    }

    /**
     * A will that the broker publishes late, when the node has connected again, names the session before. Where an
     * NBIRTH may have been missed, any other number is taken for that session's.
     */
    private void nodeDeath(Node node, Payload payload, long now, SampleSink samples) {
        OptionalLong bdSeq = Payloads.bdSeq(payload);
        if (bdSeq.isPresent() && node.bdSeq.isPresent() && !bdSeq.equals(node.bdSeq)) {
            boolean justBefore = ((node.bdSeq.getAsLong() - bdSeq.getAsLong()) & 0xFF) == 1;
            if (justBefore || (node.followed && node.sequence.missing.isEmpty())) {
                context.count("outdatedDeaths");
                return;
            }
            reader.giveUp(node, held -> true, "Its session has ended, and the births of that were missed", samples);
        }
        rebirths.over(node);
        node.doubtBirths();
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
        Sequence.Place place = node.sequence.place(payload, checksum(message), now, message.live());
        if (place.reused()) {
            node.doubtBirths();
            node.needsBirth = true;
        }
        List<Device> confirmed = List.of();
        if (node.self.life == Device.Life.DOUBTED) {
            confirmed =
                    heardAgain(node, whole && place.follows() && (node.self.birthHolds || !Birth.isNeededFor(payload)));
        } else if (node.self.life == Device.Life.OFFLINE) {
            heardWhileDead(node, place.follows(), birth != null);
        }
        String id = topic.device();
        Device device = node.device(id);
        if (birth != null) {
            deviceBirth(nodes.obtain(node, id), birth, payload, place.order(), now, samples);
        } else if (topic.type() != MessageType.DDEATH) {
            reader.accept(node, id, payload, place.order(), now, samples);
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
        node.abandonGaps();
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
            node.doubtBirths();
            node.abandonGaps();
            node.bdSeq = OptionalLong.empty();
            node.self.life = deviceBirth ? Device.Life.ONLINE : Device.Life.OFFLINE;
        }
    }

    private void deviceBirth(Device device, Birth birth, Payload payload, long order, long now, SampleSink samples) {
        if (order > device.birthOrder && device.node.self.life != Device.Life.OFFLINE) {
            born(device, birth, payload, order, now, samples);
            return;
        }
        if (!device.birth.agreesWith(birth)) {
            device.changedOrder =
                    order > device.birthOrder ? Device.UNREAD_BIRTH : Math.max(device.changedOrder, device.birthOrder);
        }
        reader.read(device, birth, Readings.Kind.PAST, payload, order, now, samples);
    }

    private static int checksum(ReceivedMessage message) {
        CRC32C sum = new CRC32C();
        sum.update(message.message().payload());
        return (int) sum.getValue();
    }

    /** @return whether a gap that was live has been given up */
    private boolean expireGaps(Node node, long now) {
        if (node.sequence.missing.isEmpty()) {
            return false;
        }
        Sequence.Gap gap = node.sequence.overdue(
                now, context.settings().get(SparkplugSettings.REORDER_TIMEOUT).toNanos() / 1000);
        if (gap != null) {
            context.count("gaps");
            context.event(Severity.WARNING, "Messages of " + node + " are missing from its sequence");
            node.abandonGaps();
            node.needsBirth = true;
        }
        return gap != null && gap.live();
    }

    /**
     * The nodes that were reached this way may have died unheard.
     *
     * @param wentOn whether they could go on sending, and so may have been born again too
     */
    void interrupted(String origin, boolean wentOn, long now, SampleSink samples) {
        for (Node node : nodes.all()) {
            if (node.origin.equals(origin)) {
                node.followed = false;
                if (wentOn) {
                    node.doubtBirths();
                }
                node.all()
                        .forEach(device -> device.becomeStale(
                                device.takesData() ? Device.Life.DOUBTED : Device.Life.OFFLINE, now, samples));
            }
        }
    }

    /** Removes a device, or a node with its devices. Their series stay, stale. */
    void forget(Device device, long now, SampleSink samples) {
        Node node = device.node;
        String id = device.id;
        reader.giveUp(
                node, held -> id == null || id.equals(held.device()), "It was removed before its next birth", samples);
        (id == null ? node.all() : List.of(device))
                .forEach(each -> each.becomeStale(Device.Life.OFFLINE, now, samples));
        if (id == null) {
            rebirths.over(node);
            waiting.remove(node);
            newlyBorn.remove(node);
            warnedOfAliases.remove(node);
        }
        nodes.remove(device);
        samples.worldChanged();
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
        if (Math.abs(now - node.bornMicros) >= AWAIT_MICROS) {
            awaited.forEach(device -> device.becomeStale(Device.Life.OFFLINE, now, samples));
            reader.giveUp(
                    node,
                    held -> held.order() < node.self.birthOrder,
                    "A birth may have been missed, and the node was born again without this device",
                    samples);
        }
        if (node.sequence.missing.isEmpty()) {
            reader.giveUp(node, held -> isUnborn(node.device(held.device())), "Its birth never came", samples);
        }
        reader.markOverdue(node, now, samples);
        return !awaited.isEmpty() || !node.held.isEmpty() || !node.sequence.missing.isEmpty();
    }

    private static boolean isUnborn(@Nullable Device device) {
        return device == null || !device.wasBorn();
    }

    private void checkAliases(Node node) {
        Set<Long> seen = new HashSet<>();
        boolean shared = node.all().stream()
                .filter(device -> device.birthHolds)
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
