package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.Payloads;
import java.util.Arrays;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Template;

/** Payloads, as an edge node would make them. */
final class Wire {
    static final long T0 = 1_800_000_000_000L;

    private Wire() {}

    static Metric.Builder born(String name, long alias, DataType type) {
        return Payloads.named(name, type, T0).setAlias(alias);
    }

    static Metric.Builder integer(String name, long alias, int value) {
        return born(name, alias, DataType.INT32).setIntValue(value);
    }

    static Metric.Builder aliased(long alias, int value, long millis) {
        return Metric.newBuilder().setAlias(alias).setIntValue(value).setTimestamp(millis);
    }

    static Metric.Builder bdSeq(long number) {
        return Payloads.bdSeqMetric(number, T0).toBuilder();
    }

    static Metric.Builder template(String name, String ref, Metric.Builder... members) {
        Template.Builder template = ref == null
                ? Template.newBuilder().setIsDefinition(true)
                : Template.newBuilder().setTemplateRef(ref);
        Arrays.stream(members).forEach(template::addMetrics);
        return Metric.newBuilder()
                .setName(name)
                .setDatatype(DataType.TEMPLATE.code())
                .setTemplateValue(template);
    }

    /** @param seq negative for none */
    static Payload payload(int seq, Metric.Builder... metrics) {
        Payload.Builder payload = Payload.newBuilder().setTimestamp(T0);
        if (seq >= 0) {
            payload.setSeq(seq);
        }
        Arrays.stream(metrics).forEach(payload::addMetrics);
        return payload.build();
    }
}
