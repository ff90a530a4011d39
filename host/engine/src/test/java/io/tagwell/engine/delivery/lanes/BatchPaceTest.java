package io.tagwell.engine.delivery.lanes;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchPaceTest {
    private long now = Long.MAX_VALUE - 1000;
    private final BatchPace pace = new BatchPace(() -> now);

    @Test
    void aBurstGoesAtOnceAndTheRestOneByOne() {
        assertThat(take(BatchPace.BURST + 1)).containsOnly(Duration.ZERO);

        assertThat(take(2)).containsExactly(BatchPace.SPACING, BatchPace.SPACING.multipliedBy(2));
    }

    @Test
    void aSteadyRateBelowTheLimitNeverWaits() {
        for (int i = 0; i < 10 * BatchPace.BURST; i++) {
            assertThat(pace.takeTurn()).isZero();
            now += BatchPace.SPACING.toNanos();
        }
    }

    @Test
    void aFloodLeavesNoDebtAndALullNoCredit() {
        assertThat(take(100_000)).last().isEqualTo(BatchPace.LONGEST_WAIT);

        now += Duration.ofSeconds(1).toNanos();

        assertThat(take(BatchPace.BURST + 1)).containsOnly(Duration.ZERO);
        assertThat(pace.takeTurn()).isPositive();
    }

    private List<Duration> take(int turns) {
        return Stream.generate(pace::takeTurn).limit(turns).toList();
    }
}
