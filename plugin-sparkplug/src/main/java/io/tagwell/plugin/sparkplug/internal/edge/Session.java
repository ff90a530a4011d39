package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.Severity;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.destination.WriteResult;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

/**
 * A node from its first birth on a connection to its death. A row goes out only under a birth that declares its metrics;
 * until then it waits, with the later rows of its device. One thread makes every call.
 */
final class Session {
    /** The time for payloads, and a steady one for waits. */
    interface Time {
        Time SYSTEM = new Time() {
            @Override
            public long wallMillis() {
                return System.currentTimeMillis();
            }

            @Override
            public long elapsedMillis() {
                return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
            }
        };

        long wallMillis();

        long elapsedMillis();
    }

    private final List<Subscription> subscriptions;
    private final DestinationContext context;
    private final Uplink link;
    private final int bdSeq;
    private final Time time;
    private final Publisher out;
    private final RebirthTimer timer = new RebirthTimer();
    private final Map<String, Device> devices = new LinkedHashMap<>();
    private CompletableFuture<?> birthsArrived = CompletableFuture.completedFuture(true);
    private boolean rebirthRequested;
    private long births;

    Session(DestinationSetup setup, DestinationContext context, Uplink link, int bdSeq, Time time) {
        this.subscriptions = setup.subscriptions();
        this.context = context;
        this.link = link;
        this.bdSeq = bdSeq;
        this.time = time;
        out = new Publisher(setup.settings(), context.hubId(), link, time::wallMillis);
    }

    /** @param result completes once a round trip has followed the batch's last message */
    void write(Batch batch, CompletableFuture<WriteResult> result) {
        long now = time.elapsedMillis();
        PendingWrite write = new PendingWrite(batch.size(), outcome -> {
            out.flush();
            var unused = link.roundTrip().thenRun(() -> result.complete(outcome));
        });
        for (int index = 0; index < batch.size(); index++) {
            Row row = batch.row(index);
            String id = row.address(EdgeSettings.DEVICE_ID);
            Optional<String> fault = devices.containsKey(id) ? Optional.empty() : out.deviceFault(id);
            if (fault.isPresent()) {
                if (row.kind() != RowKind.REMOVAL) {
                    write.reject(index, "Its DeviceId cannot be used: " + fault.get());
                }
                write.rowSent();
                continue;
            }
            Device device = device(id);
            device.offer(new Device.Line(write, index, Reading.of(row), row.kind() == RowKind.REMOVAL, births), now);
            if (device.isWaiting()) {
                timer.rowWaits(now);
            }
        }
        out.flush();
    }

    /** Requests that come while births are still on their way are answered together, once those have arrived. */
    void requestRebirth() {
        rebirthRequested = true;
    }

    /** Does what has become due. */
    void tick() {
        long began = time.elapsedMillis();
        if (rebirthRequested && birthsArrived.isDone()) {
            birth();
        } else if (timer.isLookDue(began)) {
            Map<String, Map<String, Reading>> current = currentValues();
            int differences = 0;
            for (Map.Entry<String, Device> each : devices.entrySet()) {
                Device device = each.getValue();
                differences += device.review(current.getOrDefault(each.getKey(), Map.of()), births, began);
                differences += device.isWaiting() ? 1 : 0;
            }
            devices.values().removeIf(Device::isEmpty);
            if (timer.looked(differences, began, time.elapsedMillis()) && birthsArrived.isDone()) {
                birth();
            }
        }
    }

    /** Every birth, and then the rows that waited for them. */
    void birth() {
        long now = time.elapsedMillis();
        long nowMicros = time.wallMillis() * 1000;
        Map<String, Map<String, Reading>> current = currentValues();
        timer.rest(now, time.elapsedMillis());
        devices.forEach((id, device) -> device.declare(current.getOrDefault(id, Map.of()), births, now, nowMicros));
        births++;
        rebirthRequested = false;
        out.nodeBirth(bdSeq);
        Map<String, List<Metric>> leftOut = new LinkedHashMap<>();
        devices.forEach((id, device) -> leftOut.put(id, device.birth()));
        birthsArrived = link.roundTrip();
        leftOut.forEach((id, metrics) -> metrics.forEach(metric -> out.data(id, metric)));
        out.flush();
        for (Device device : devices.values()) {
            device.drain(now);
            if (device.isWaiting()) {
                timer.rowWaits(now);
            }
        }
        out.flush();
    }

    /** By device and metric. Each of these devices is in {@link #devices} afterwards, if only as an empty one. */
    private Map<String, Map<String, Reading>> currentValues() {
        Map<String, Map<String, Reading>> current = new HashMap<>();
        for (Subscription subscription : subscriptions) {
            for (Row row : context.currentValues(subscription)) {
                String id = row.address(EdgeSettings.DEVICE_ID);
                if (devices.containsKey(id) || out.deviceFault(id).isEmpty()) {
                    device(id);
                    Map<String, Reading> readings = current.computeIfAbsent(id, unused -> new LinkedHashMap<>());
                    Reading.of(row).forEach(reading -> readings.putIfAbsent(reading.name(), reading));
                }
            }
        }
        return current;
    }

    private Device device(String id) {
        return devices.computeIfAbsent(
                id, unused -> new Device(id, out, warning -> context.event(Severity.WARNING, warning)));
    }
}
