package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.MetricValues;
import io.tagwell.plugin.sparkplug.internal.wire.PropertySets;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.time.Duration;
import java.util.List;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** Turns one payload's metrics into the samples of one device. A metric that cannot be read spoils no other. */
final class Readings {
    /** What the payload is to the device. */
    enum Kind {
        BIRTH,
        DATA,
        /** From before the device's latest birth or death, or from while it is dead: not the present. */
        PAST
    }

    private static final long MAX_AHEAD_MILLIS = Duration.ofMinutes(10).toMillis();
    private static final int QUOTED_CHARACTERS = 100;

    private final Device device;
    private final Kind kind;
    private final long order;
    private final long arrivalMicros;
    private final SampleSink samples;

    private long stamp;
    private boolean unknownMetric;
    private boolean wrongClock;
    private int faults;
    private String firstFault = "";

    Readings(Device device, Kind kind, long order, long arrivalMicros, SampleSink samples) {
        this.device = device;
        this.kind = kind;
        this.order = order;
        this.arrivalMicros = arrivalMicros;
        this.samples = samples;
    }

    /** A payload's or a metric's time, or its arrival if it has none that can be believed. */
    static long timeOf(long millis, long arrivalMicros) {
        return millis == 0 || isAhead(millis, arrivalMicros) ? arrivalMicros : millis * 1000;
    }

    private static boolean isAhead(long millis, long arrivalMicros) {
        return millis < 0 || millis > arrivalMicros / 1000 + MAX_AHEAD_MILLIS;
    }

    /** @param birth the one that says what the payload's names and aliases mean */
    Readings read(Birth birth, Payload payload) {
        read(birth.top(), payload.getMetricsList(), payload.getTimestamp(), false, false, Quality.GOOD);
        if (faults > 0) {
            samples.refuse(firstFault + (faults > 1 ? ", and " + (faults - 1) + " more metrics cannot be read" : ""));
        }
        return this;
    }

    boolean metUnknownMetric() {
        return unknownMetric;
    }

    boolean metWrongClock() {
        return wrongClock;
    }

    /** A member has its instance's time, flags and quality, unless it has its own. */
    private void read(
            BornMetric.Scope scope,
            List<Metric> metrics,
            long outerMillis,
            boolean outerHistorical,
            boolean outerTransient,
            int outerQuality) {
        for (Metric metric : metrics) {
            BornMetric born = scope.find(metric);
            if (born == null) {
                unknown(metric);
                continue;
            }
            long millis = metric.getTimestamp() != 0 ? metric.getTimestamp() : outerMillis;
            boolean historical = outerHistorical || metric.getIsHistorical();
            boolean fleeting = outerTransient || metric.getIsTransient();
            int own = metric.hasProperties() ? PropertySets.quality(metric) : Quality.GOOD;
            int quality = own == Quality.GOOD ? outerQuality : own;
            BornMetric.Scope members = born.members();
            try {
                if (members == null) {
                    DataType type = metric.getDatatype() == 0 ? born.type() : DataType.of(metric.getDatatype());
                    add(born, MetricValues.read(metric, type), millis, historical, fleeting, quality);
                } else if (metric.hasTemplateValue()) {
                    read(members, metric.getTemplateValue().getMetricsList(), millis, historical, fleeting, quality);
                } else {
                    addToAll(
                            members,
                            MetricValues.read(metric, DataType.TEMPLATE),
                            millis,
                            historical,
                            fleeting,
                            quality);
                }
            } catch (WireException e) {
                fault("The metric " + quoted(born.field()) + " cannot be read: " + e.getMessage());
            }
        }
    }

    /** A template instance that is null makes each of its members null. */
    private void addToAll(
            BornMetric.Scope scope, Value value, long millis, boolean historical, boolean fleeting, int quality) {
        for (BornMetric member : scope.byName.values()) {
            BornMetric.Scope members = member.members();
            if (members == null) {
                add(member, value, millis, historical, fleeting, quality);
            } else {
                addToAll(members, value, millis, historical, fleeting, quality);
            }
        }
    }

    private void add(BornMetric born, Value value, long millis, boolean historical, boolean fleeting, int given) {
        boolean past = historical || kind == Kind.PAST || device.orders[born.index()] > order;
        if (past && fleeting) {
            return;
        }
        boolean notANumber = value.type() == ValueType.DOUBLE && !Double.isFinite(value.asDouble());
        boolean ahead = isAhead(millis, arrivalMicros);
        boolean onArrival = ahead || millis == 0;
        int quality = notANumber ? Quality.BAD : ahead && given == Quality.GOOD ? Quality.UNCERTAIN : given;
        wrongClock |= ahead;
        SampleSink.Timing timing = SampleSink.Timing.HISTORICAL;
        if (!past) {
            device.orders[born.index()] = order;
            device.qualities[born.index()] = quality;
            device.transients.set(born.index(), fleeting);
            timing = fleeting
                    ? SampleSink.Timing.TRANSIENT
                    : kind == Kind.BIRTH || onArrival ? SampleSink.Timing.CURRENT : SampleSink.Timing.BY_TIME;
        }
        samples.add(
                device.topic,
                born.field(),
                onArrival ? stamp() : millis * 1000,
                notANumber ? Value.NULL : value,
                quality,
                timing);
    }

    /** Two messages never share an arrival time, however coarse the clock. */
    private long stamp() {
        if (stamp == 0) {
            long last = device.node.stampedMicros;
            stamp = last >= arrivalMicros && last - arrivalMicros < 1_000_000 ? last + 1 : arrivalMicros;
            device.node.stampedMicros = stamp;
        }
        return stamp;
    }

    private void unknown(Metric metric) {
        if (metric.getTemplateValue().getIsDefinition()) {
            return;
        }
        if (kind == Kind.BIRTH) {
            fault("A metric of the birth has no name");
            return;
        }
        unknownMetric = true;
        fault(
                metric.getName().isEmpty()
                        ? "No birth of this session says what the alias " + Long.toUnsignedString(metric.getAlias())
                                + " means"
                        : "The metric " + quoted(metric.getName()) + " is not in the birth");
    }

    private void fault(String reason) {
        if (faults++ == 0) {
            firstFault = reason;
        }
    }

    private static String quoted(String name) {
        return '"' + (name.length() > QUOTED_CHARACTERS ? name.substring(0, QUOTED_CHARACTERS) + "…" : name) + '"';
    }
}
