package io.tagwell.plugin.sparkplug.internal.edge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.CodedOutputStream;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.settings.Settings;
import io.tagwell.plugin.sparkplug.internal.wire.MessageType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** Makes a session's messages: numbered in the order in which they leave, and each within the broker's limit. */
final class Publisher {
    /** The most that MQTT's header and a payload's own fields take, besides the topic and the hub's id. */
    private static final int ENVELOPE_BYTES = 48;

    /** A DDATA is cut here even if the broker states no limit, since it may still have one. */
    private static final int DATA_BYTES = 32 << 10;

    private static final long BD_SEQ_ALIAS = 1;

    /** The metrics of one DDATA: all live or all historical, in order of time. */
    private static final class Draft {
        private final List<Metric> metrics = new ArrayList<>();
        private int spare;

        Draft(int room) {
            spare = room;
        }

        Metric last() {
            return metrics.get(metrics.size() - 1);
        }
    }

    private final SparkplugTopic node;
    private final String hubId;
    private final Uplink link;
    private final LongSupplier wallMillis;
    private final boolean aliases;
    private final Map<String, Draft> drafts = new LinkedHashMap<>();
    private long lastAlias = BD_SEQ_ALIAS;
    private int seq;

    Publisher(Settings settings, String hubId, Uplink link, LongSupplier wallMillis) {
        this.node = EdgeSettings.topic(settings, MessageType.NBIRTH, null);
        this.hubId = hubId;
        this.link = link;
        this.wallMillis = wallMillis;
        aliases = settings.get(EdgeSettings.USE_ALIASES);
    }

    int maxPacketBytes() {
        return link.maxPacketBytes();
    }

    /** How many bytes of metrics one of the device's messages holds. */
    int room(String device) {
        return link.maxPacketBytes()
                - ENVELOPE_BYTES
                - (topic(MessageType.DBIRTH, device) + hubId).getBytes(UTF_8).length;
    }

    /** Why nothing can be published for this device, or nothing if it can. */
    Optional<String> deviceFault(String device) {
        return EdgeSettings.idFault(device)
                .or(() -> Topics.fault(topic(MessageType.DBIRTH, device).toString()));
    }

    long nextAlias() {
        return aliases ? ++lastAlias : DeviceMetric.NO_ALIAS;
    }

    void nodeBirth(int bdSeq) {
        flush();
        long now = wallMillis.getAsLong();
        Metric number = Payloads.bdSeqMetric(bdSeq, now);
        seq = 0;
        send(
                node,
                List.of(
                        aliases ? number.toBuilder().setAlias(BD_SEQ_ALIAS).build() : number,
                        Payloads.rebirthMetric(false, now)));
    }

    void deviceBirth(String device, List<Metric> metrics) {
        send(topic(MessageType.DBIRTH, device), metrics);
    }

    void deviceDeath(String device) {
        flush(device);
        send(topic(MessageType.DDEATH, device), List.of());
    }

    void data(String device, Metric metric) {
        int bytes = CodedOutputStream.computeMessageSize(1, metric);
        Draft draft = drafts.get(device);
        if (draft == null
                || bytes > draft.spare
                || metric.getIsHistorical() != draft.last().getIsHistorical()
                || metric.getTimestamp() < draft.last().getTimestamp()) {
            flush(device);
            draft = new Draft(Math.min(DATA_BYTES, room(device)));
            drafts.put(device, draft);
        }
        draft.metrics.add(metric);
        draft.spare -= bytes;
    }

    /** A live row is a message of its own, since some hosts keep one value per metric of each. History is packed. */
    void endRow(String device) {
        Draft draft = drafts.get(device);
        if (draft != null && !draft.last().getIsHistorical()) {
            flush(device);
        }
    }

    void flush() {
        drafts.forEach((device, draft) -> send(topic(MessageType.DDATA, device), draft.metrics));
        drafts.clear();
    }

    private void flush(String device) {
        Draft draft = drafts.remove(device);
        if (draft != null) {
            send(topic(MessageType.DDATA, device), draft.metrics);
        }
    }

    private SparkplugTopic topic(MessageType type, String device) {
        return new SparkplugTopic(node.group(), type, node.node(), device);
    }

    private void send(SparkplugTopic topic, List<Metric> metrics) {
        Payload payload = Payloads.own(hubId)
                .setTimestamp(wallMillis.getAsLong())
                .setSeq(seq)
                .addAllMetrics(metrics)
                .build();
        seq = (seq + 1) & 0xFF;
        link.publish(topic.message(payload));
    }
}
