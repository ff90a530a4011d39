package io.tagwell.store.history.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RushTest {
    private long seconds;
    private final Rush rush = new Rush(() -> TimeUnit.SECONDS.toNanos(seconds));

    @Test
    void lastsOnlyWhileHeadsFillQuickly() {
        assertThat(rush.getAsBoolean()).as("at the start").isFalse();
        seconds += 600;
        rush.headFilled();
        assertThat(rush.getAsBoolean()).as("after a slow head").isFalse();
        seconds += 2;
        rush.headFilled();
        seconds += 29;
        assertThat(rush.getAsBoolean()).as("after a quick head").isTrue();
        seconds += 1;
        assertThat(rush.getAsBoolean()).as("once the next is overdue").isFalse();
    }
}
