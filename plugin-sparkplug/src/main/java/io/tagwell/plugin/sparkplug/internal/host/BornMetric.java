package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.jspecify.annotations.Nullable;

/**
 * One metric of a birth, or one member of a template instance.
 *
 * @param field the series' name: a member's follows its instance's, after a dot
 * @param index its place among the birth's {@link Birth#leaves}; of no use for a template instance
 * @param declared the metric without its value
 * @param members null unless it is a template instance
 */
record BornMetric(
        String field,
        DataType type,
        int index,
        Metric declared,
        @Nullable BornMetric parent,
        @Nullable Scope members) {
    /** The metrics at the top of a birth, or the members of one instance. */
    static final class Scope {
        final Map<String, BornMetric> byName = new LinkedHashMap<>();
        final Map<Long, BornMetric> byAlias = new HashMap<>();

        /** The name decides where there is one: some nodes give every metric the alias 0. */
        @Nullable
        BornMetric find(Metric metric) {
            if (metric.hasName() && !metric.getName().isEmpty()) {
                return byName.get(metric.getName());
            }
            return metric.hasAlias() ? byAlias.get(metric.getAlias()) : null;
        }

        /** Whether each name and alias that both have means the same in both. */
        boolean agreesWith(Scope other) {
            return byName.entrySet().stream().allMatch(each -> each.getValue().isLike(other.byName.get(each.getKey())))
                    && byAlias.entrySet().stream().allMatch(each -> {
                        BornMetric theirs = other.byAlias.get(each.getKey());
                        return theirs == null || theirs.field.equals(each.getValue().field);
                    });
        }
    }

    private boolean isLike(@Nullable BornMetric namesake) {
        return namesake == null
                || (type == namesake.type
                        && declared.getAlias() == namesake.declared.getAlias()
                        && (members == null || namesake.members == null || members.agreesWith(namesake.members)));
    }

    /** The metric at the top of the birth that this one is, or is part of. */
    BornMetric root() {
        return parent == null ? this : parent.root();
    }
}
