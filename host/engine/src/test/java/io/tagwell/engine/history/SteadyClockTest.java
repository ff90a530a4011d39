package io.tagwell.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Micros;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.state.LogStateStore;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SteadyClockTest {
    private static final Instant START = Instant.parse("2026-03-01T00:00:00Z");

    private StateStore store;
    private SteadyClock clock;
    private Instant machine = START;
    private long nanos;

    @BeforeEach
    void open() throws IOException {
        store = LogStateStore.open(new SimulatedDisk(1), Path.of("/state"), report -> {});
        start();
    }

    @AfterEach
    void close() throws IOException {
        store.close();
    }

    private void start() throws IOException {
        InstantSource source = () -> machine;
        clock = new SteadyClock(source.withZone(ZoneOffset.UTC), () -> nanos, store);
    }

    /** Returns the day that the clock then shows. */
    private long run(int days) {
        clock.nowMicros();
        machine = machine.plus(Duration.ofDays(days));
        nanos += Duration.ofDays(days).toNanos();
        return Duration.between(START, Micros.toInstant(clock.nowMicros())).toDays();
    }

    private void jump(int days) {
        machine = machine.plus(Duration.ofDays(days));
    }

    @Test
    void aJumpThatIsPutRightNeverCounts() {
        jump(3650);
        assertThat(run(6)).isEqualTo(6);
        assertThat(clock.inDoubt()).isTrue();
        jump(-3650);
        assertThat(run(30)).isEqualTo(36);
        assertThat(clock.inDoubt()).isFalse();
    }

    @Test
    void aStopCountsAfterAWeekOfRunningAndALaterJumpWaitsItsOwnWeek() throws IOException {
        clock.save();
        jump(100);
        start();
        assertThat(run(4)).isEqualTo(4);
        clock.save();
        jump(1000);
        start();
        assertThat(run(3)).isEqualTo(107);
        assertThat(run(6)).isEqualTo(113);
        assertThat(run(1)).isEqualTo(1114);
    }

    @Test
    void followsTheMachineBackAtOnce() {
        jump(-50);
        assertThat(run(0)).isEqualTo(-50);
    }
}
