package io.tagwell.plugin.sparkplug.internal.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An edge node, with its devices and its session. */
final class Node {
    final String group;
    final String id;
    final Device self;
    final Map<String, Device> devices = new TreeMap<>();
    final Sequence sequence = new Sequence();
    final HeldData held = new HeldData();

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

    /** @param name null for the node itself */
    @Nullable
    Device device(@Nullable String name) {
        return name == null ? self : devices.get(name);
    }

    /** Any of its births may have been replaced unheard. */
    void doubtBirths() {
        followed = false;
        all().forEach(device -> device.birthHolds = false);
    }

    /** Stops waiting for what is missing, any of which may have been a birth. */
    void abandonGaps() {
        if (!sequence.missing.isEmpty()) {
            followed = false;
            long latest = sequence.missing.lastKey();
            all().forEach(device -> device.birthHolds &= device.birthOrder > latest);
            sequence.missing.clear();
        }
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
