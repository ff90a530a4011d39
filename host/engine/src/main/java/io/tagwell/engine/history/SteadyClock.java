package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * The time by which history is deleted. It follows the machine's clock back at once, and forward only as fast as time
 * really passes. A leap ahead, which a stop cannot be told from, is believed once it has stood for a week of running.
 */
final class SteadyClock {
    static final Duration DOUBT = Duration.ofDays(7);

    private static final long TOLERANCE_MICROS = Resolution.HOUR.micros();
    private static final String KEY = "history-clock";
    private static final int VERSION = 1;

    private final Clock machine;
    private final LongSupplier nanoTime;
    private final StateStore store;
    private long lastNanos;
    private long time;

    /** The leap that is in doubt, or 0, and for how long it has stood. */
    private long leap;

    private long stood;
    private boolean stored;

    SteadyClock(Clock machine, LongSupplier nanoTime, StateStore store) throws IOException {
        this.machine = machine;
        this.nanoTime = nanoTime;
        this.store = store;
        lastNanos = nanoTime.getAsLong();
        time = Micros.of(machine.instant());
        Optional<byte[]> saved = store.get(KEY);
        if (saved.isPresent()) {
            BinaryReader in = new BinaryReader(saved.get()).expectVersion(VERSION, "retention clock");
            time = in.int64();
            leap = in.varint();
            stood = in.varint();
            stored = true;
        }
    }

    synchronized long nowMicros() {
        long passed = TimeUnit.NANOSECONDS.toMicros(nanoTime.getAsLong() - lastNanos);
        lastNanos += TimeUnit.MICROSECONDS.toNanos(passed);
        time += passed;
        long ahead = Micros.of(machine.instant()) - time;
        if (ahead <= TOLERANCE_MICROS) {
            time += ahead;
            leap = 0;
        } else if (leap == 0) {
            leap = ahead;
            stood = 0;
        } else {
            // Only as much as has stood throughout: a further leap waits for its own turn.
            leap = Math.min(leap, ahead);
            stood += passed;
            if (stood >= TimeUnit.MICROSECONDS.convert(DOUBT)) {
                time += leap;
                leap = 0;
            }
        }
        return time;
    }

    synchronized boolean inDoubt() {
        return leap > 0;
    }

    /** Whether it has ever been saved. */
    synchronized boolean isStored() {
        return stored;
    }

    void save() throws IOException {
        store.commit(new Changes().put(KEY, encode()));
        synchronized (this) {
            stored = true;
        }
    }

    private synchronized byte[] encode() {
        return new BinaryWriter()
                .u8(VERSION)
                .int64(nowMicros())
                .varint(leap)
                .varint(stood)
                .toBytes();
    }
}
