package io.tagwell.plugin.sparkplug.internal.edge;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.tahu.message.SparkplugBPayloadDecoder;
import org.eclipse.tahu.message.model.Metric;
import org.eclipse.tahu.message.model.MetricDataType;
import org.eclipse.tahu.message.model.SparkplugBPayload;

/** A host for one node that forgives no breach of Sparkplug 3.0. It reads with Tahu's decoder, not with ours. */
@SuppressWarnings("JavaUtilDate") // Tahu gives dates.
final class StrictHost {
    /** A metric's value in one message. */
    record Seen(
            String kind,
            String device,
            String name,
            MetricDataType type,
            Object value,
            long millis,
            int quality,
            boolean historical) {}

    final List<Seen> seen = new ArrayList<>();

    /** Each message's type, and device if it has one. */
    final List<String> log = new ArrayList<>();

    private final Map<String, Map<String, Seen>> devices = new HashMap<>();
    private final Map<Long, List<String>> aliases = new HashMap<>();
    private Long bdSeq;
    private long seq;
    private boolean hadData;

    void receive(Message message) {
        String[] levels = message.topic().split("/", -1);
        String kind = levels[2];
        assertThat(levels)
                .startsWith("spBv1.0")
                .hasSize(kind.startsWith("D") ? 5 : 4)
                .doesNotContain("");
        assertThat(message.retained()).isFalse();
        assertThat(message.qos().level()).isEqualTo(kind.equals("NDEATH") ? 1 : 0);
        log.add(levels.length == 5 ? kind + " " + levels[4] : kind);
        SparkplugBPayload payload = decode(message);
        if (kind.equals("NDEATH")) {
            assertThat(payload.getSeq()).isNull();
            assertThat(payload.getMetrics()).hasSize(1);
            if (bdSeqOf(payload).equals(bdSeq)) {
                bdSeq = null;
                devices.clear();
            }
            return;
        }
        assertThat(payload.getTimestamp()).isNotNull();
        if (kind.equals("NBIRTH")) {
            nodeBirth(payload);
            return;
        }
        assertThat(bdSeq).as("a session for %s", kind).isNotNull();
        seq = (seq + 1) % 256;
        assertThat(payload.getSeq()).isEqualTo(seq);
        assertThat(payload.getMetrics().stream()
                        .filter(metric -> !isHistorical(metric))
                        .map(Metric::getTimestamp))
                .isSorted();
        switch (kind) {
            case "DBIRTH" -> deviceBirth(levels[4], payload);
            case "DDATA" -> data(levels[4], payload);
            case "DDEATH" ->
                assertThat(devices.remove(levels[4])).as("the device that dies").isNotNull();
            default -> throw new AssertionError("An edge node does not send " + kind);
        }
    }

    static SparkplugBPayload decode(Message message) {
        try {
            return new SparkplugBPayloadDecoder().buildFromByteArray(message.payload(), null);
        } catch (Exception e) {
            throw new AssertionError("Tahu cannot read " + message.topic(), e);
        }
    }

    static Long bdSeqOf(SparkplugBPayload payload) {
        Metric metric = named(payload, "bdSeq");
        assertThat(metric.getDataType()).isEqualTo(MetricDataType.Int64);
        assertThat((Long) metric.getValue()).isBetween(0L, 255L);
        return (Long) metric.getValue();
    }

    private static Metric named(SparkplugBPayload payload, String name) {
        return payload.getMetrics().stream()
                .filter(metric -> name.equals(metric.getName()))
                .findFirst()
                .orElseThrow();
    }

    private void nodeBirth(SparkplugBPayload payload) {
        assertThat(payload.getSeq()).isZero();
        Metric rebirth = named(payload, "Node Control/Rebirth");
        assertThat(rebirth.getValue()).isEqualTo(false);
        assertThat(rebirth.hasAlias()).isFalse();
        bdSeq = bdSeqOf(payload);
        seq = 0;
        hadData = false;
        devices.clear();
        aliases.clear();
        payload.getMetrics().stream()
                .filter(Metric::hasAlias)
                .forEach(metric -> aliases.put(metric.getAlias(), List.of("", metric.getName())));
    }

    private void deviceBirth(String device, SparkplugBPayload payload) {
        assertThat(hadData).as("data before the birth of %s", device).isFalse();
        Map<String, Seen> metrics = new HashMap<>();
        assertThat(devices.put(device, metrics))
                .as("an earlier birth of %s", device)
                .isNull();
        for (Metric metric : payload.getMetrics()) {
            assertThat(metric.getName()).isNotEmpty();
            assertThat(isHistorical(metric)).isFalse();
            assertThat(metric.hasAlias()).isEqualTo(!aliases.isEmpty());
            if (metric.hasAlias()) {
                assertThat(aliases.put(metric.getAlias(), List.of(device, metric.getName())))
                        .isNull();
            }
            assertThat(metrics.put(metric.getName(), note("DBIRTH", device, metric.getName(), metric)))
                    .isNull();
        }
    }

    private void data(String device, SparkplugBPayload payload) {
        hadData = true;
        Map<String, Seen> metrics = devices.get(device);
        assertThat(metrics).as("the birth of %s", device).isNotNull();
        assertThat(payload.getMetrics()).isNotEmpty();
        for (Metric metric : payload.getMetrics()) {
            assertThat(metric.hasAlias()).isEqualTo(!aliases.isEmpty()).isNotEqualTo(metric.hasName());
            List<String> owner = metric.hasAlias() ? aliases.get(metric.getAlias()) : List.of(device, metric.getName());
            assertThat(owner).startsWith(device);
            String name = owner.get(1);
            assertThat(metrics.containsKey(name))
                    .as("%s of %s is declared", name, device)
                    .isTrue();
            assertThat(metric.getDataType()).isEqualTo(metrics.get(name).type());
            Seen value = note("DDATA", device, name, metric);
            if (!value.historical()) {
                metrics.put(name, value);
            }
        }
    }

    private Seen note(String kind, String device, String name, Metric metric) {
        int quality = metric.getProperties() == null
                ? 192
                : (Integer) metric.getProperties().getPropertyValue("Quality").getValue();
        assertThat(quality).isIn(0, 192, 500);
        Seen value = new Seen(
                kind,
                device,
                name,
                metric.getDataType(),
                metric.getValue(),
                metric.getTimestamp().getTime(),
                quality,
                isHistorical(metric));
        seen.add(value);
        return value;
    }

    private static boolean isHistorical(Metric metric) {
        return Boolean.TRUE.equals(metric.isHistorical());
    }

    Set<String> devices() {
        return devices.keySet();
    }

    Map<String, Seen> shown(String device) {
        return devices.getOrDefault(device, Map.of());
    }

    long count(String entry) {
        return log.stream().filter(entry::equals).count();
    }

    /** Each value of a metric as text, a historical one in brackets. */
    List<String> story(String name) {
        return seen.stream()
                .filter(value -> value.name().equals(name))
                .map(value -> value.historical() ? "(" + value.value() + ")" : String.valueOf(value.value()))
                .toList();
    }
}
