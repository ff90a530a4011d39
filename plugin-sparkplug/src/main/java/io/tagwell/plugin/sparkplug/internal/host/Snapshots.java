package io.tagwell.plugin.sparkplug.internal.host;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import io.tagwell.api.SetupException;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** The stored form of the nodes. A birth is kept as its declaration, in Sparkplug's own encoding. */
final class Snapshots {
    private static final int VERSION = 1;

    private Snapshots() {}

    static byte[] write(Nodes nodes) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CodedOutputStream out = CodedOutputStream.newInstance(bytes);
        out.writeUInt32NoTag(VERSION);
        out.writeBoolNoTag(nodes.anyRemoved);
        out.writeUInt32NoTag(nodes.all().size());
        for (Node node : nodes.all()) {
            write(node, out);
        }
        out.flush();
        return bytes.toByteArray();
    }

    static void read(byte[] snapshot, Nodes nodes) throws IOException, WireException, SetupException {
        if (snapshot.length == 0) {
            return;
        }
        CodedInputStream in = CodedInputStream.newInstance(snapshot);
        int version = in.readUInt32();
        if (version > VERSION) {
            throw new SetupException(
                    "The stored Sparkplug births are of version " + version + ", from a later plugin than this one");
        }
        nodes.anyRemoved = in.readBool();
        for (int left = in.readUInt32(); left > 0; left--) {
            read(nodes.obtain(in.readString(), in.readString()), in, nodes);
        }
    }

    private static void write(Node node, CodedOutputStream out) throws IOException {
        out.writeStringNoTag(node.group);
        out.writeStringNoTag(node.id);
        out.writeStringNoTag(node.origin);
        out.writeBoolNoTag(node.bdSeq.isPresent());
        out.writeInt64NoTag(node.bdSeq.orElse(0));
        out.writeInt64NoTag(node.heardMicros);
        out.writeInt64NoTag(node.bornMicros);
        out.writeInt64NoTag(node.stampedMicros);
        out.writeBoolNoTag(node.needsBirth);
        out.writeBoolNoTag(node.followed);
        out.writeSInt32NoTag(node.sequence.last);
        out.writeInt64NoTag(node.sequence.order);
        out.writeFixed32NoTag(node.sequence.lastChecksum);
        out.writeBoolNoTag(node.sequence.counts);
        out.writeUInt32NoTag(node.sequence.missing.size());
        for (Map.Entry<Long, Sequence.Gap> gap : node.sequence.missing.entrySet()) {
            out.writeInt64NoTag(gap.getKey());
            out.writeInt64NoTag(gap.getValue().sinceMicros());
        }
        out.writeUInt32NoTag(node.held.size());
        for (HeldData.Held held : node.held.all()) {
            out.writeStringNoTag(Objects.requireNonNullElse(held.device(), ""));
            out.writeInt64NoTag(held.order());
            out.writeInt64NoTag(held.arrivalMicros());
            out.writeBoolNoTag(held.needsBirth());
            out.writeByteArrayNoTag(held.payload());
        }
        write(node.self, out);
        out.writeUInt32NoTag(node.devices.size());
        for (Map.Entry<String, Device> device : node.devices.entrySet()) {
            out.writeStringNoTag(device.getKey());
            write(device.getValue(), out);
        }
    }

    private static void read(Node node, CodedInputStream in, Nodes nodes) throws IOException, WireException {
        node.origin = in.readString();
        boolean hasBdSeq = in.readBool();
        long bdSeq = in.readInt64();
        node.bdSeq = hasBdSeq ? OptionalLong.of(bdSeq) : OptionalLong.empty();
        node.heardMicros = in.readInt64();
        node.bornMicros = in.readInt64();
        node.stampedMicros = in.readInt64();
        node.needsBirth = in.readBool();
        node.followed = in.readBool();
        node.sequence.last = in.readSInt32();
        node.sequence.order = in.readInt64();
        node.sequence.lastChecksum = in.readFixed32();
        node.sequence.counts = in.readBool();
        for (int left = in.readUInt32(); left > 0; left--) {
            node.sequence.missing.put(in.readInt64(), new Sequence.Gap(in.readInt64(), false));
        }
        for (int left = in.readUInt32(); left > 0; left--) {
            String device = in.readString();
            node.held.add(new HeldData.Held(
                    device.isEmpty() ? null : device,
                    in.readInt64(),
                    in.readInt64(),
                    in.readBool(),
                    in.readByteArray()));
        }
        read(node.self, in, nodes);
        for (int left = in.readUInt32(); left > 0; left--) {
            read(nodes.obtain(node, in.readString()), in, nodes);
        }
    }

    private static void write(Device device, CodedOutputStream out) throws IOException {
        out.writeMessageNoTag(device.birth.declaration());
        out.writeUInt32NoTag(device.life.ordinal());
        out.writeInt64NoTag(device.lifeOrder);
        out.writeInt64NoTag(device.birthOrder);
        out.writeBoolNoTag(device.birthHolds);
        out.writeInt64NoTag(device.changedOrder);
        out.writeInt64NoTag(device.changedMillis);
        out.writeByteArrayNoTag(device.transients.toByteArray());
        for (int leaf = 0; leaf < device.qualities.length; leaf++) {
            out.writeUInt32NoTag(device.qualities[leaf]);
            out.writeInt64NoTag(device.node.sequence.order - device.orders[leaf]);
        }
    }

    private static void read(Device device, CodedInputStream in, Nodes nodes) throws IOException, WireException {
        device.declare(Birth.of(Payload.parseFrom(in.readByteArray())));
        nodes.added(device.birth.size());
        device.life = Device.Life.values()[in.readUInt32()];
        device.lifeOrder = in.readInt64();
        device.birthOrder = in.readInt64();
        device.birthHolds = in.readBool();
        device.changedOrder = in.readInt64();
        device.changedMillis = in.readInt64();
        device.transients.or(BitSet.valueOf(in.readByteArray()));
        for (int leaf = 0; leaf < device.qualities.length; leaf++) {
            device.qualities[leaf] = in.readUInt32();
            device.orders[leaf] = device.node.sequence.order - in.readInt64();
        }
    }
}
