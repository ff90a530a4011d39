package io.tagwell.plugin.sparkplug.internal.edge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.CodedOutputStream;
import io.tagwell.api.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/** One device: its metrics, and the rows that wait until a birth has declared theirs. */
final class Device {
    /** A row on its way. One that removes the device has no readings. */
    record Line(PendingWrite write, int index, List<Reading> readings, boolean removes, long birthsBefore) {}

    /** The most that a metric with no value takes besides its name. */
    private static final int BARE_BYTES = 32;

    /** The most that a number and a quality add to that. */
    private static final int VALUE_BYTES = 64;

    /** A row that has waited through this many births is not kept waiting by further changes of type. */
    private static final int PATIENCE_BIRTHS = 2;

    /** How long a metric that the hub no longer has stays after its last row, since more of its backlog may follow. */
    private static final long LINGER_MILLIS = 10_000;

    private final String id;
    private final Publisher out;
    private final Consumer<String> warnings;
    private final int room;
    private final Map<String, DeviceMetric> metrics = new LinkedHashMap<>();
    private final Deque<Line> held = new ArrayDeque<>();
    private int declaredBytes;
    private boolean born;

    Device(String id, Publisher out, Consumer<String> warnings) {
        this.id = id;
        this.out = out;
        this.warnings = warnings;
        room = out.room(id);
    }

    boolean isWaiting() {
        return !held.isEmpty();
    }

    boolean isEmpty() {
        return metrics.isEmpty() && held.isEmpty();
    }

    /** Sends a row, or holds it for the next birth. */
    void offer(Line line, long now) {
        if (line.readings().removeIf(this::isOversized)) {
            line.write()
                    .reject(
                            line.index(),
                            "A value is too large for the broker's packets of " + out.maxPacketBytes() + " bytes");
        }
        held.add(line);
        if (held.size() == 1) {
            drain(now);
        }
    }

    /** Sends the rows that wait, as far as the last birth allows. */
    void drain(long now) {
        while (!held.isEmpty() && isDeclared(held.getFirst(), now)) {
            Line line = held.remove();
            if (line.removes()) {
                die();
            } else {
                send(line, now);
            }
            line.write().rowSent();
        }
    }

    private boolean isDeclared(Line line, long now) {
        for (Reading reading : line.readings()) {
            DeviceMetric metric = metrics.get(reading.name());
            if (metric == null ? hasRoomFor(reading) : !metric.accepts(reading, now)) {
                return false;
            }
        }
        return true;
    }

    private void send(Line line, long now) {
        for (Reading reading : line.readings()) {
            DeviceMetric metric = metrics.get(reading.name());
            if (metric == null) {
                line.write()
                        .reject(
                                line.index(),
                                "The birth of " + id + " has no room for the metric " + reading.name()
                                        + " in the broker's packets of " + out.maxPacketBytes() + " bytes");
                continue;
            }
            if (!reading.historical()
                    && !reading.instance().equals(metric.shown().instance())) {
                warnings.accept("Several instances write the same metrics of the device " + id
                        + ": give each a DeviceId of its own");
            }
            Metric data = metric.data(reading, now);
            if (data != null) {
                out.data(id, data);
            }
        }
        out.endRow(id);
    }

    private void die() {
        if (born) {
            out.deviceDeath(id);
        }
        born = false;
        metrics.clear();
        declaredBytes = 0;
    }

    /**
     * Compares the device with the hub's current values. It dies if it has none left.
     *
     * @return how many metrics the next birth would add, drop or retype
     */
    int review(Map<String, Reading> current, long births, long now) {
        int differences = 0;
        for (Reading reading : current.values()) {
            DeviceMetric metric = metrics.get(reading.name());
            if (metric == null ? hasRoomFor(reading) : held.isEmpty() && metric.isOutdatedBy(reading, now)) {
                differences++;
            }
            Reading present = metric == null || isWaiting() ? null : metric.correctBy(reading);
            if (present != null) {
                // No batch waits for this row.
                PendingWrite nobody = new PendingWrite(1, outcome -> out.flush());
                offer(new Line(nobody, 0, new ArrayList<>(List.of(present)), false, births), now);
            }
        }
        int gone = (int) metrics.values().stream()
                .filter(metric -> isGone(metric, current, now))
                .count();
        if (current.isEmpty() && gone > 0 && gone == metrics.size()) {
            die();
            return 0;
        }
        return differences + gone;
    }

    private boolean isGone(DeviceMetric metric, Map<String, Reading> current, long now) {
        return held.isEmpty()
                && !current.containsKey(metric.shown().name())
                && metric.usedMillis() <= now - LINGER_MILLIS;
    }

    /**
     * Settles what the next birth declares. A metric that hosts know keeps the value that they show, so that a birth
     * neither runs ahead of the rows nor falls behind them. A new one has its first waiting value, or else the hub's.
     */
    void declare(Map<String, Reading> current, long births, long now, long nowMicros) {
        if (!current.isEmpty()) {
            metrics.values().removeIf(metric -> isGone(metric, current, now));
            declaredBytes =
                    metrics.keySet().stream().mapToInt(Device::bareBytes).sum();
        }
        List<Reading> waiting = held.stream()
                .takeWhile(line -> !line.removes())
                .flatMap(line -> line.readings().stream())
                .toList();
        Map<String, Reading> first = new LinkedHashMap<>();
        waiting.forEach(reading -> first.putIfAbsent(reading.name(), reading));
        first.values().stream()
                .filter(reading -> !reading.historical())
                .forEach(reading -> admit(reading, reading, now));
        for (Reading reading : current.values()) {
            DeviceMetric known = metrics.get(reading.name());
            if (known == null ? add(reading, reading) : held.isEmpty() && known.isOutdatedBy(reading, now)) {
                requireNonNull(metrics.get(reading.name()))
                        .adopt(isOversized(reading) ? reading.blank(reading.timeMicros()) : reading);
            }
        }
        first.values().stream()
                .filter(Reading::historical)
                .forEach(reading -> admit(reading, reading.blank(nowMicros), now));
        if (!held.isEmpty() && births - held.getFirst().birthsBefore() >= PATIENCE_BIRTHS) {
            for (Reading reading : waiting) {
                DeviceMetric metric = metrics.get(reading.name());
                if (metric != null && !metric.accepts(reading, now)) {
                    metric.giveUpOnType(now);
                    warnOfText(reading);
                }
            }
        }
    }

    private void admit(Reading reading, Reading shownIfNew, long now) {
        DeviceMetric metric = metrics.get(reading.name());
        if (metric == null) {
            add(reading, shownIfNew);
        } else if (!metric.accepts(reading, now)) {
            metric.retypeFor(reading, now);
            if (metric.isRestless(now)) {
                warnOfText(reading);
            }
        }
    }

    private void warnOfText(Reading reading) {
        warnings.accept("The metric " + reading.name() + " of " + id
                + " keeps changing type, so it is a String until that stops");
    }

    private boolean add(Reading reading, Reading shown) {
        if (!hasRoomFor(reading)) {
            return false;
        }
        declaredBytes += bareBytes(reading.name());
        metrics.put(reading.name(), new DeviceMetric(out.nextAlias(), reading.type(), shown));
        return true;
    }

    /**
     * A birth cannot be split, so values that do not fit are born null.
     *
     * @return those values, to be sent once every device is born
     */
    List<Metric> birth() {
        List<DeviceMetric> byTime = new ArrayList<>(metrics.values());
        byTime.sort(Comparator.comparingLong(metric -> metric.shown().timeMicros()));
        List<Metric> declared = new ArrayList<>(byTime.size());
        List<Metric> later = new ArrayList<>();
        int spare = room - declaredBytes;
        for (DeviceMetric metric : byTime) {
            Metric whole = metric.birth();
            int more = CodedOutputStream.computeMessageSize(1, whole) - bareBytes(whole.getName());
            if (more <= spare) {
                spare -= more;
                declared.add(whole);
            } else {
                declared.add(metric.bareBirth());
                later.add(metric.shownAsData());
            }
        }
        born = !declared.isEmpty();
        if (born) {
            out.deviceBirth(id, declared);
        }
        return later;
    }

    private boolean hasRoomFor(Reading reading) {
        return declaredBytes + bareBytes(reading.name()) + VALUE_BYTES <= room;
    }

    /** Measured as text, which any metric may become. */
    private boolean isOversized(Reading reading) {
        Value value = reading.value();
        boolean surelyFits = 3L * (value.weight() + reading.name().length()) + BARE_BYTES + VALUE_BYTES <= room;
        return !surelyFits
                && (long) value.toString().getBytes(UTF_8).length + bareBytes(reading.name()) + VALUE_BYTES > room;
    }

    private static int bareBytes(String name) {
        return BARE_BYTES + name.getBytes(UTF_8).length;
    }
}
