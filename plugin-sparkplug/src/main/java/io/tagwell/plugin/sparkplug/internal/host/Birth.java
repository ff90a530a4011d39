package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.PropertySets;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Template;
import org.jspecify.annotations.Nullable;

/** What an NBIRTH or DBIRTH declares, without its values. It does not change once it is built. */
final class Birth {
    static final int MAX_METRICS = 100_000;
    private static final int MAX_FIELD_CHARACTERS = 1024;

    private final Payload declaration;
    private final BornMetric.Scope top = new BornMetric.Scope();
    private final List<BornMetric> leaves = new ArrayList<>();
    private final Map<String, Birth> definitions = new LinkedHashMap<>();
    private int size;

    private Birth(Payload declaration) {
        this.declaration = declaration;
    }

    static Birth empty() {
        return new Birth(Payload.getDefaultInstance());
    }

    /** @param declaration from {@link #declarationOf} */
    static Birth of(Payload declaration) throws WireException {
        Birth birth = new Birth(declaration);
        birth.declare(declaration.getMetricsList(), null, birth.top);
        return birth;
    }

    /** The birth less all that differs from one rebirth to the next: values, times and qualities. */
    static Payload declarationOf(Payload birth) {
        return Payload.newBuilder()
                .addAllMetrics(stripped(birth.getMetricsList()))
                .build();
    }

    private static List<Metric> stripped(List<Metric> metrics) {
        List<Metric> declared = new ArrayList<>(metrics.size());
        for (Metric metric : metrics) {
            Metric.Builder bare = Metric.newBuilder().setName(metric.getName()).setDatatype(metric.getDatatype());
            if (metric.hasAlias()) {
                bare.setAlias(metric.getAlias());
            }
            Payload.PropertySet lasting = metric.hasProperties()
                    ? PropertySets.withoutQuality(metric.getProperties())
                    : metric.getProperties();
            if (lasting.getKeysCount() > 0) {
                bare.setProperties(lasting);
            }
            if (metric.hasTemplateValue()) {
                Template template = metric.getTemplateValue();
                bare.setTemplateValue(
                        template.toBuilder().clearMetrics().addAllMetrics(stripped(template.getMetricsList())));
            }
            declared.add(bare.build());
        }
        return declared;
    }

    private void declare(List<Metric> metrics, @Nullable BornMetric parent, BornMetric.Scope scope)
            throws WireException {
        Set<Long> ambiguous = new HashSet<>();
        for (Metric metric : metrics) {
            String name = metric.getName();
            if (parent == null && metric.getTemplateValue().getIsDefinition() && !name.isEmpty()) {
                Birth definition = of(Payload.newBuilder()
                        .addAllMetrics(metric.getTemplateValue().getMetricsList())
                        .build());
                definitions.put(name, definition);
                grow(definition.size + 1);
            } else if (!name.isEmpty() && !scope.byName.containsKey(name)) {
                BornMetric born = add(metric, parent);
                scope.byName.put(name, born);
                if (metric.hasAlias() && scope.byAlias.put(metric.getAlias(), born) != null) {
                    ambiguous.add(metric.getAlias());
                }
            }
        }
        ambiguous.forEach(scope.byAlias::remove);
    }

    private BornMetric add(Metric metric, @Nullable BornMetric parent) throws WireException {
        String field = parent == null ? metric.getName() : parent.field() + "." + metric.getName();
        if (field.length() > MAX_FIELD_CHARACTERS) {
            throw new WireException("A metric's name, with those of its templates, may have at most 1,024 characters");
        }
        grow(1);
        DataType type = DataType.of(metric.getDatatype());
        BornMetric.Scope members =
                metric.hasTemplateValue() || type == DataType.TEMPLATE ? new BornMetric.Scope() : null;
        BornMetric born = new BornMetric(field, type, leaves.size(), metric, parent, members);
        if (members == null) {
            leaves.add(born);
        } else {
            declare(metric.getTemplateValue().getMetricsList(), born, members);
        }
        return born;
    }

    private void grow(int metrics) throws WireException {
        size += metrics;
        if (size > MAX_METRICS) {
            throw new WireException("A birth may have at most 100,000 metrics");
        }
    }

    /** Whether data could mean something else under another birth: it has a bare alias, or bits without their type. */
    static boolean isNeededFor(Payload data) {
        return isNeededFor(data.getMetricsList());
    }

    private static boolean isNeededFor(List<Metric> metrics) {
        return metrics.stream()
                .anyMatch(metric -> metric.getName().isEmpty()
                        || (metric.getDatatype() == 0 && variesByType(metric))
                        || isNeededFor(metric.getTemplateValue().getMetricsList()));
    }

    /** From 128 on, some type takes an integer for a negative one. Bytes may be any kind of array. */
    private static boolean variesByType(Metric metric) {
        return metric.hasBytesValue()
                || Integer.compareUnsigned(metric.getIntValue(), Byte.MAX_VALUE) > 0
                || Long.compareUnsigned(metric.getLongValue(), Byte.MAX_VALUE) > 0;
    }

    /** Whether data of the one can be read by the other. Metrics may have come and gone. */
    boolean agreesWith(Birth other) {
        return equals(other) || top.agreesWith(other.top);
    }

    Payload declaration() {
        return declaration;
    }

    BornMetric.Scope top() {
        return top;
    }

    /** Every metric and member that has a value, and so a series. */
    List<BornMetric> leaves() {
        return leaves;
    }

    /** Template definitions by name, each with its members at the top. */
    Map<String, Birth> definitions() {
        return definitions;
    }

    /** How many metrics, members and definitions it holds. */
    int size() {
        return size;
    }
}
