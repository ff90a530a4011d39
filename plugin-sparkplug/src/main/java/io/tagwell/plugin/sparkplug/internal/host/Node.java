package io.tagwell.plugin.sparkplug.internal.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;

/** An edge node, with its devices and its session. */
final class Node {
    /** Data that has overtaken its device's birth. */
    record Early(String device, Payload payload, long order, long arrivalMicros) {}

    final String group;
    final String id;
    final Device self;
    final Map<String, Device> devices = new TreeMap<>();
    final Sequence sequence = new Sequence();
    final List<Early> early = new ArrayList<>();

    String origin = "";
    OptionalLong bdSeq = OptionalLong.empty();
    long heardMicros;
    long bornMicros;
    /** The last time given to a metric that had none. */
    long stampedMicros;
    /** Something was missed or not understood, and the node has not been asked for its births since. */
    boolean needsBirth;
    /** Whether it is certain that no birth has been missed since the last NBIRTH. */
    boolean followed;

    Node(String group, String id) {
        this.group = group;
        this.id = id;
        self = new Device(this, null);
    }

    /** Itself, and then its devices. */
    List<Device> all() {
        List<Device> all = new ArrayList<>(devices.size() + 1);
        all.add(self);
        all.addAll(devices.values());
        return all;
    }

    @Override
    public String toString() {
        return group + "/" + id;
    }
}
