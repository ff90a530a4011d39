package io.tagwell.runtime.row;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class CellsTest {
    @Property(seed = "1")
    void changesApplyAsToAnOrderedMapAndLeaveTheOriginal(@ForAll long seed) {
        Random random = new Random(seed);
        Map<String, Integer> expected = new LinkedHashMap<>();
        Cells cells = Cells.NONE;
        for (int round = 0; round < 5; round++) {
            Map<String, Integer> changes = new LinkedHashMap<>();
            random.ints(random.nextInt(5), 0, 4).forEach(field -> changes.put("f" + field, random.nextInt(1000)));
            Cells before = cells;
            cells = cells.with(cells(changes));
            assertSame(before, cells(expected));
            expected.putAll(changes);
            assertSame(cells, cells(expected));
        }
    }

    @Test
    void anAbsentFieldHasNoValue() {
        assertThat(cells(Map.of("a", 1)).valueOf("a")).isEqualTo(Value.of(1));
        assertThat(cells(Map.of("a", 1)).valueOf("A")).isNull();
    }

    private static void assertSame(Cells actual, Cells expected) {
        assertThat(actual.fields()).isEqualTo(expected.fields());
        assertThat(actual.values()).isEqualTo(expected.values());
        assertThat(actual.qualities()).isEqualTo(expected.qualities());
        assertThat(actual.times()).isEqualTo(expected.times());
    }

    private static Cells cells(Map<String, Integer> numbers) {
        Cells cells = Cells.ofSize(numbers.size());
        int cell = 0;
        for (Map.Entry<String, Integer> entry : numbers.entrySet()) {
            int number = entry.getValue();
            cells.set(cell++, entry.getKey(), Value.of(number), number + 1, number + 2L);
        }
        return cells;
    }
}
