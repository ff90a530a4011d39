package io.tagwell.engine.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.history.History;
import io.tagwell.store.history.Point;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.embedded.EmbeddedHistory;
import io.tagwell.store.history.embedded.HistoryOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrendsTest {
    private static final long SECOND = 1_000_000;
    private static final long DAY = 86_400 * SECOND;

    private History history;
    private final List<String> buckets = new ArrayList<>();

    @BeforeEach
    void open() throws IOException {
        history = EmbeddedHistory.open(
                new SimulatedDisk(1), Path.of("/h"), Sample.NAMES, HistoryOptions.DEFAULT, report -> {});
    }

    @AfterEach
    void close() throws IOException {
        history.close();
    }

    private void add(long... times) throws IOException {
        for (long time : times) {
            history.add(1, time, Value.of(time / SECOND), Quality.GOOD);
        }
        history.advance(1);
    }

    private OptionalLong read(long from, long to, String interval, boolean fill, int limit) throws IOException {
        buckets.clear();
        return new Trends(history, 9000 * DAY)
                .buckets(
                        1,
                        from,
                        to,
                        Intervals.parse(interval, ZoneOffset.UTC),
                        fill,
                        limit,
                        bucket ->
                                buckets.add(bucket.timeMicros() / SECOND + ":" + bucket.count() + ":" + bucket.last()));
    }

    @Test
    void aBucketThatTheRangeCutsKeepsItsTimeAndCountsOnlyTheRange() throws IOException {
        add(61 * SECOND, 100 * SECOND, 130 * SECOND, 170 * SECOND);
        assertThat(read(70 * SECOND, 170 * SECOND, "1m", false, 10)).isEmpty();
        assertThat(buckets).containsExactly("60:1:100", "120:1:130");
    }

    @Test
    void openEndsStopAtTheSamplesAndPagesFollowEachOther() throws IOException {
        add(61 * SECOND, 250 * SECOND);
        assertThat(read(Long.MIN_VALUE, Long.MAX_VALUE, "1m", true, 2)).hasValue(180 * SECOND);
        assertThat(buckets).containsExactly("60:1:61", "120:0:61");
        assertThat(read(180 * SECOND, Long.MAX_VALUE, "1m", true, 2)).isEmpty();
        assertThat(buckets).containsExactly("180:0:61", "240:1:250");
    }

    @Test
    void shortBucketsOverCenturiesSkipTheEmptyTime() throws IOException {
        add(0, 5000 * DAY);
        assertThat(read(-700_000 * DAY, 700_000 * DAY, "1ms", false, 10)).isEmpty();
        assertThat(buckets).containsExactly("0:1:0", "432000000:1:432000000");
        assertThat(read(-700_000 * DAY, 700_000 * DAY, "1s", true, 2)).hasValue(2 * SECOND);
    }

    @Test
    void anEmptySeriesHasNoBucketAndNoChart() throws IOException {
        assertThat(read(Long.MIN_VALUE, Long.MAX_VALUE, "1m", true, 10)).isEmpty();
        assertThat(buckets).isEmpty();
        assertThat(new Trends(history, 0).chart(1, Long.MIN_VALUE, Long.MAX_VALUE, 10))
                .isEmpty();
    }

    @Test
    void aChartHasFewPointsAndBothEnds() throws IOException {
        add(LongStream.range(7, 20_000).map(i -> i * SECOND).toArray());
        List<Point> points = new Trends(history, 0).chart(1, Long.MIN_VALUE, Long.MAX_VALUE, 100);
        assertThat(points).hasSizeBetween(200, 404);
        assertThat(points)
                .extracting(point -> point.value().asLong())
                .startsWith(7L)
                .endsWith(19_999L)
                .isSorted();
    }
}
