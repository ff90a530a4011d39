package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.value.Quality;
import io.tagwell.plugin.sparkplug.internal.wire.DataType;
import io.tagwell.plugin.sparkplug.internal.wire.MetricValues;
import io.tagwell.plugin.sparkplug.internal.wire.PropertySets;
import io.tagwell.plugin.sparkplug.internal.wire.WireException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.PropertySet;
import org.jspecify.annotations.Nullable;

/** One metric as hosts know it: its type, and the value that they show. */
final class DeviceMetric {
    static final long NO_ALIAS = 0;

    /** A metric whose type changes this often, with less than {@link #CALM_MILLIS} between, is text until it calms. */
    private static final int RESTLESS_CHANGES = 3;

    private static final long CALM_MILLIS = 600_000;
    private static final Map<Integer, PropertySet> QUALITIES = Stream.of(Quality.BAD, Quality.GOOD, Quality.STALE)
            .collect(Collectors.toUnmodifiableMap(code -> code, PropertySets::ofQuality));

    private final long alias;
    private DataType type;
    private Reading shown;

    /** The value is from the hub's current values, and older rows may still be on their way. */
    private boolean ahead;

    /** The last live reading that went as history for being older than that value. */
    private @Nullable Reading overtaken;

    private int changes;
    private long changedMillis;
    private long usedMillis = Long.MIN_VALUE;

    DeviceMetric(long alias, DataType type, Reading shown) {
        this.alias = alias;
        this.type = type;
        this.shown = shown;
    }

    Reading shown() {
        return shown;
    }

    /** When a row last had it. */
    long usedMillis() {
        return usedMillis;
    }

    /** Takes type and value from the hub's current values. Neither a null nor a stale marker makes a sample late. */
    void adopt(Reading current) {
        type = current.type();
        shown = current;
        ahead = !current.value().isNull() && current.quality() != Quality.STALE;
    }

    /** Whether the model has changed the type of a property whose rows, being null, would not tell. */
    boolean isOutdatedBy(Reading current, long now) {
        return shown.value().isNull() && current.declared() != null && current.declared() != type && !isRestless(now);
    }

    /**
     * If the hub's current value is older than the one that was born, a clock was set back, and what went as history was
     * the present after all. Returns that, to be sent again.
     */
    @Nullable
    Reading correctBy(Reading current) {
        if (!ahead || current.timeMicros() >= shown.timeMicros()) {
            return null;
        }
        ahead = false;
        return overtaken;
    }

    boolean accepts(Reading reading, long now) {
        boolean past = isPast(reading);
        if (reading.value().isNull() || (type == DataType.STRING && (past || isRestless(now)))) {
            return true;
        }
        if (reading.declared() != null && !past) {
            return reading.declared() == type;
        }
        return MetricTypes.holds(type, reading);
    }

    /** Changes the type, for the next birth, to one that accepts the reading. */
    void retypeFor(Reading reading, long now) {
        noteChange(now);
        if (!isPast(reading)) {
            show(reading);
        }
        type = !isRestless(now) && MetricTypes.holds(reading.type(), shown) ? reading.type() : DataType.STRING;
    }

    /** Makes it text, for the next birth, whatever comes. */
    void giveUpOnType(long now) {
        changes = RESTLESS_CHANGES;
        changedMillis = now;
        type = DataType.STRING;
    }

    boolean isRestless(long now) {
        return changes >= RESTLESS_CHANGES && now - changedMillis < CALM_MILLIS;
    }

    private void noteChange(long now) {
        changes = now - changedMillis < CALM_MILLIS ? Math.min(changes + 1, RESTLESS_CHANGES) : 1;
        changedMillis = now;
    }

    private boolean isPast(Reading reading) {
        return reading.historical() || (ahead && reading.timeMicros() < shown.timeMicros());
    }

    private void show(Reading reading) {
        shown = reading;
        ahead = false;
        overtaken = null;
    }

    /** What a DDATA says of a reading that it accepts, or null if hosts have it already. */
    @Nullable
    Metric data(Reading reading, long now) {
        usedMillis = now;
        if (isRestless(now) && !reading.value().isNull() && reading.type() != shown.type()) {
            noteChange(now);
        }
        boolean past = isPast(reading);
        boolean qualified = reading.quality() != Quality.GOOD || shown.quality() != Quality.GOOD;
        if (!past) {
            boolean known = reading.repeats(shown);
            show(known && reading.value().isNull() ? shown : reading);
            if (known) {
                return null;
            }
        } else if (!reading.historical()) {
            overtaken = reading;
        }
        Metric.Builder metric = valued(reading, qualified);
        return (past ? metric.setIsHistorical(true) : metric).build();
    }

    Metric birth() {
        return valued(shown, true).setName(shown.name()).build();
    }

    /** For a birth that has no room for the value, which {@link #shownAsData} then brings. */
    Metric bareBirth() {
        return valued(shown.blank(shown.timeMicros()), false)
                .setName(shown.name())
                .build();
    }

    Metric shownAsData() {
        return valued(shown, true).build();
    }

    /** The type is repeated in data, though births have it: common decoders cannot do without. */
    private Metric.Builder valued(Reading reading, boolean qualified) {
        Metric.Builder metric = Metric.newBuilder()
                .setTimestamp(Math.floorDiv(reading.timeMicros(), 1000))
                .setDatatype(type.code());
        if (alias == NO_ALIAS) {
            metric.setName(reading.name());
        } else {
            metric.setAlias(alias);
        }
        if (qualified) {
            metric.setProperties(QUALITIES.get(reading.quality()));
        }
        try {
            return MetricValues.write(metric, type, reading.value());
        } catch (WireException e) {
            throw new IllegalStateException("The metric " + reading.name() + " took a value that it cannot hold", e);
        }
    }
}
