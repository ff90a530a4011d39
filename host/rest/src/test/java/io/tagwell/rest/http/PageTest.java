package io.tagwell.rest.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PageTest {
    private static Page<Integer, Integer> page(int total, int after, int limit, long bytesEach) throws IOException {
        return Page.read(
                (last, count) -> IntStream.rangeClosed(last + 1, total)
                        .limit(count)
                        .boxed()
                        .toList(),
                after,
                limit,
                item -> item,
                item -> bytesEach);
    }

    @Test
    void theLastPageHasNoNext() throws IOException {
        assertThat(page(8, 0, 5, 1)).isEqualTo(new Page<>(List.of(1, 2, 3, 4, 5), 5));
        assertThat(page(8, 4, 4, 1)).isEqualTo(new Page<>(List.of(5, 6, 7, 8), null));
    }

    @Test
    void largeThingsEndAPageEarlyButNeverEmptyIt() throws IOException {
        assertThat(page(8, 0, 100, 16 << 20)).isEqualTo(new Page<>(List.of(1), 1));
    }
}
