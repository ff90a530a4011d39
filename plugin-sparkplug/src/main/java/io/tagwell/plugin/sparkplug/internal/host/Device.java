package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.value.Quality;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A device, or a node in its own right: what has a birth and a topic of samples. */
final class Device {
    /** Stored by ordinal: add at the end only. */
    enum Life {
        ONLINE,
        /** Its node has been reborn, and its own birth should follow at once. */
        AWAITED,
        /** Its death could have been missed. It is stale until heard from. */
        DOUBTED,
        OFFLINE
    }

    /** Its latest birth could not be used, so all its data is under one that we lack. */
    static final long UNREAD_BIRTH = Long.MAX_VALUE;

    final Node node;
    final @Nullable String id;
    final String topic;

    Birth birth = Birth.empty();
    Life life = Life.OFFLINE;
    /** The place in the node's {@link Sequence} of the latest birth or death. */
    long lifeOrder;
    /** The same of the latest birth, or 0. */
    long birthOrder;
    /** False once a later birth may have been missed, in which an alias may mean something else. */
    boolean birthHolds;
    /** The place of the latest birth that gave an alias or a name a new meaning, or {@link #UNREAD_BIRTH}. */
    long changedOrder;
    /** The time in that birth's payload, unless it was the first. */
    long changedMillis;

    /** For each of the birth's leaves, what its latest live value had. */
    int[] qualities = new int[0];

    long[] orders = new long[0];
    final BitSet transients = new BitSet();

    Device(Node node, @Nullable String id) {
        this.node = node;
        this.id = id;
        topic = "sparkplug/" + node.group + "/" + node.id + (id == null ? "" : "/" + id);
    }

    boolean wasBorn() {
        return birthOrder > 0;
    }

    boolean takesData() {
        return life == Life.ONLINE || life == Life.DOUBTED;
    }

    /** Takes another birth. A metric that it no longer has is stale from now on. */
    void declare(Birth next, long nowMicros, SampleSink samples) {
        if (!birth.leaves().isEmpty()) {
            Set<String> kept = next.leaves().stream().map(BornMetric::field).collect(Collectors.toSet());
            for (BornMetric metric : birth.leaves()) {
                if (!kept.contains(metric.field())) {
                    mark(metric, Quality.STALE, nowMicros, samples);
                }
            }
        }
        declare(next);
    }

    void declare(Birth next) {
        birth = next;
        qualities = new int[next.leaves().size()];
        Arrays.fill(qualities, Quality.STALE);
        orders = new long[qualities.length];
        transients.clear();
    }

    void becomeStale(Life next, long timeMicros, SampleSink samples) {
        life = next;
        birth.leaves().forEach(metric -> mark(metric, Quality.STALE, timeMicros, samples));
    }

    /** Nothing was missed after all: what the message at this place has not set is as it was before the doubt. */
    void confirm(long order, long nowMicros, SampleSink samples) {
        for (BornMetric metric : birth.leaves()) {
            if (orders[metric.index()] != order) {
                mark(metric, qualities[metric.index()], nowMicros, samples);
            }
        }
    }

    private void mark(BornMetric metric, int quality, long timeMicros, SampleSink samples) {
        samples.mark(topic, metric.field(), timeMicros, quality, !transients.get(metric.index()));
    }
}
