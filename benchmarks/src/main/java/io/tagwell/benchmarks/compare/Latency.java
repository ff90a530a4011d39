package io.tagwell.benchmarks.compare;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.MqttWire;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;

/**
 * From publishing to the acknowledgment and to a subscriber, at 10,000 messages a second. Messages leave by a timetable,
 * whatever has been answered, and each is timed from when it was due. So a stall counts against every message that it
 * holds up, also where it holds up the sender.
 */
final class Latency {
    static final String SYNC = "A bare sync";
    static final String DISK = "To a bare sync's end, with no hub";
    static final String ACKNOWLEDGMENT = "To the acknowledgment";
    static final String SUBSCRIBER = "To the subscriber";
    static final String MEDIAN = ", median";
    static final String P99 = ", p99";
    static final String P999 = ", p99.9";

    private static final int PER_SECOND = 10_000;
    private static final long GAP_NANOS = 1_000_000_000 / PER_SECOND;

    /** By default 45 s, in which the hub fills and seals a head of history. */
    private static final int TIMED = 9;

    private static final int RECORD_BYTES = 128;

    private Latency() {}

    static void measure(Run run, Hub hub) throws Exception {
        int count = (int) (TIMED * run.seconds * PER_SECOND);
        send(hub, "latency/warm", count);
        try {
            for (Disk disk : Disk.values()) {
                disk.use();
                bareSyncs(run, count / 3).forEach((what, nanos) -> add(run, disk.of(what), nanos));
                // So that this process does not pause while it keeps time.
                System.gc();
                long sealed = Total.sealedSamples(hub);
                send(hub, "latency/" + disk, count).forEach((what, nanos) -> add(run, disk.of(what), nanos));
                run.add(disk.of(ACKNOWLEDGMENT) + Run.SEALED, (double) (Total.sealedSamples(hub) - sealed));
            }
        } finally {
            Disk.FAST.use();
        }
    }

    private static Map<String, long[]> send(Hub hub, String topic, int count) throws Exception {
        long[] acknowledged = new long[count];
        long[] delivered = new long[count];
        try (MqttWire publisher = new MqttWire(hub.brokerPort(), "publisher");
                MqttWire subscriber = new MqttWire(hub.brokerPort(), "subscriber")) {
            subscriber.subscribe(topic);
            long start = System.nanoTime() + 20_000_000;
            Load.Job sender = () -> {
                for (int n = 0; n < count; n++) {
                    if (System.nanoTime() < start + n * GAP_NANOS) {
                        publisher.flush();
                        sleepUntil(start + n * GAP_NANOS);
                    }
                    publisher.send(topic, n, Load.message(n));
                }
                publisher.flush();
            };
            Load.Job acknowledgments = () -> {
                for (int n = 0; n < count; n++) {
                    publisher.awaitAcknowledgment();
                    acknowledged[n] = System.nanoTime() - start - n * GAP_NANOS;
                }
            };
            Load.Job deliveries = () -> {
                for (int n = 0; n < count; n++) {
                    if (subscriber.receiveNumber() != n) {
                        throw new IllegalStateException("Message " + n + " did not come in its turn");
                    }
                    delivered[n] = System.nanoTime() - start - n * GAP_NANOS;
                }
            };
            Load.together(List.of(sender, acknowledgments, deliveries));
        }
        Total.inHistory(hub, topic, "n").require(Total.ofNumbers(count), topic);
        return Map.of(ACKNOWLEDGMENT, acknowledged, SUBSCRIBER, delivered);
    }

    private static void sleepUntil(long due) {
        for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    /** The disk alone: one thread appends whatever is due by the timetable, and syncs. */
    private static Map<String, long[]> bareSyncs(Run run, int count) throws IOException {
        LongStream.Builder syncs = LongStream.builder();
        long[] synced = new long[count];
        try (FileChannel file =
                FileChannel.open(Files.createTempFile(run.scratch, "sync", ""), WRITE, DELETE_ON_CLOSE)) {
            long start = System.nanoTime();
            for (int n = 0; n < count; ) {
                sleepUntil(start + n * GAP_NANOS);
                long begun = System.nanoTime();
                int due = (int) Math.min(count, (begun - start) / GAP_NANOS + 1);
                file.write(ByteBuffer.allocate((due - n) * RECORD_BYTES));
                file.force(false);
                long ended = System.nanoTime();
                syncs.add(ended - begun);
                for (; n < due; n++) {
                    synced[n] = ended - start - n * GAP_NANOS;
                }
            }
        }
        return Map.of(SYNC, syncs.build().toArray(), DISK, synced);
    }

    private static void add(Run run, String what, long[] nanos) {
        Arrays.sort(nanos);
        run.add(what + MEDIAN, millisAt(nanos, 0.5));
        run.add(what + P99, millisAt(nanos, 0.99));
        run.add(what + P999, millisAt(nanos, 0.999));
    }

    private static double millisAt(long[] sorted, double share) {
        return sorted[(int) Math.ceil(share * sorted.length) - 1] / 1e6;
    }
}
