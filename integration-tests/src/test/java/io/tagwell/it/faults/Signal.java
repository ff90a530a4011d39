package io.tagwell.it.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import org.eclipse.tahu.protobuf.SparkplugBProto.DataType;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** The campaign's three streams. Each counts from 1 in the field {@code n}, and uses no number twice. */
enum Signal {
    /** JSON with the device's own time, at QoS 1. */
    STAMPED("plant/stamped", 1),
    /** JSON that takes its arrival time, at QoS 2 from a saved session. */
    EXACT("plant/exact", 2),
    /** A Sparkplug node's aliased metric, at QoS 1. */
    SPARKPLUG("sparkplug/line/node", 1);

    /** So far back that no step of the hub's clock puts a device's time in the future. */
    private static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();

    final String topic;
    final int qos;

    Signal(String topic, int qos) {
        this.topic = topic;
        this.qos = qos;
    }

    /** The one that a topic, device id or instance URI names. */
    static Signal named(String name) {
        return name.endsWith("stamped") ? STAMPED : name.endsWith("exact") ? EXACT : SPARKPLUG;
    }

    static Instant time(int number) {
        return Instant.ofEpochMilli(START + number);
    }

    /** @param place how many messages its connection has carried before */
    String wireTopic(int place) {
        return this == SPARKPLUG ? "spBv1.0/line/" + (place == 0 ? "NBIRTH" : "NDATA") + "/node" : topic;
    }

    byte[] payload(int number, int place) {
        return switch (this) {
            case STAMPED -> ("{\"n\":" + number + ",\"ts\":" + (START + number) + "}").getBytes(UTF_8);
            case EXACT -> ("{\"n\":" + number + "}").getBytes(UTF_8);
            case SPARKPLUG -> sparkplug(number, place);
        };
    }

    private static byte[] sparkplug(int number, int place) {
        Payload.Builder payload = Payload.newBuilder().setSeq(place & 0xFF).setTimestamp(START + number);
        Metric.Builder count = payload.addMetricsBuilder().setAlias(1).setLongValue(number);
        if (place == 0) {
            count.setName("n").setDatatype(DataType.Int64_VALUE);
            payload.addMetricsBuilder()
                    .setName("bdSeq")
                    .setDatatype(DataType.Int64_VALUE)
                    .setLongValue(number & 0xFF);
        }
        return payload.build().toByteArray();
    }
}
