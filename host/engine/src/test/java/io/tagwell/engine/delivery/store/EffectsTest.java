package io.tagwell.engine.delivery.store;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EffectsTest {
    private static final int MEBIBYTE = 1 << 20;

    @Test
    void manyChangesOfAWideTopicTakeTheMemoryOfOne() {
        Tentative<int[]> values = new Tentative<>();
        Effects chunk = new Effects();
        int moreThanTheHeapHolds = (int) (Runtime.getRuntime().maxMemory() / MEBIBYTE) + 1;
        for (int n = 1; n <= moreThanTheHeapHolds; n++) {
            int[] wide = new int[MEBIBYTE / Integer.BYTES];
            wide[0] = n;
            Effects message = new Effects();
            message.add(values.change("topic", wide));
            chunk.addAll(message);
        }

        chunk.run();
        values.rewind();

        assertThat(values.get("topic")[0]).isEqualTo(moreThanTheHeapHolds);
    }

    @Test
    void aChangeThatIsConfirmedApartFromTheNextKeepsItsValue() {
        Tentative<String> values = new Tentative<>();
        Effects confirmed = new Effects();
        confirmed.add(values.change("a", "first"));
        confirmed.add(values.change("b", "other"));
        confirmed.add(values.change("a", "second"));
        new Effects().add(values.change("a", "third"));

        confirmed.run();
        assertThat(values.get("a")).isEqualTo("third");
        values.rewind();

        assertThat(values.get("a")).isEqualTo("second");
        assertThat(values.get("b")).isEqualTo("other");
    }
}
