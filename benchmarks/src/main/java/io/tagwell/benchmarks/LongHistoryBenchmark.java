package io.tagwell.benchmarks;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.benchmarks.peers.QuestDb;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** One long series: its trend beside QuestDB's, and a start and a recent read beside those of a tenth of it. */
final class LongHistoryBenchmark implements Benchmark {
    private static final int SAMPLES = Integer.getInteger("samples", 30_000_000);
    private static final int POINTS = 1000;
    private static final int STARTS = 3;
    private static final int RECENT_SECONDS = 300;
    private static final List<String> COLUMNS = List.of("count", "min", "max", "mean", "first", "last");

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        try (Hub tenth = Hub.create();
                Hub whole = Hub.create()) {
            fill(tenth, SAMPLES / 10);
            fill(whole, SAMPLES);
            startAndRead(figures, tenth, SAMPLES / 10);
            startAndRead(figures, whole, SAMPLES);
            trends(figures, whole, scratch);
        }
    }

    private static void fill(Hub hub, int samples) throws IOException {
        hub.settings(Load.OPEN_BROKER).start();
        LongSeries.store(hub, samples);
        // Until compaction has nothing left to write.
        await().during(Duration.ofSeconds(1))
                .atMost(Duration.ofMinutes(5))
                .until(() -> Stream.of(
                                hub.home().resolve("data/history").toFile().list())
                        .noneMatch(name -> name.endsWith(".tmp")));
        hub.stop();
    }

    private static void startAndRead(Figures figures, Hub hub, int samples) throws Exception {
        String route =
                "/api/history?" + LongSeries.QUERY + "&from=" + LongSeries.START.plusSeconds(samples - RECENT_SECONDS);
        Callable<JsonNode> recent = () -> sized(hub.rest().get(route).path("samples"), RECENT_SECONDS);
        double[] starts = new double[STARTS];
        double[] firstReads = new double[STARTS];
        double warmRead = 0;
        for (int i = 0; i < STARTS; i++) {
            starts[i] = StartBenchmark.secondsUntilHealthy(hub);
            hub.rest().get("/api/status");
            firstReads[i] = Timing.millis(recent);
            warmRead = i == 0 ? Timing.warmMillis(300, recent) : warmRead;
            hub.stop();
        }
        String of = String.format(Locale.ROOT, "History of %,d samples: ", samples);
        figures.add(of + "start, until healthy", Timing.median(starts), "s");
        figures.add(of + "its last 5 minutes, first read", Timing.median(firstReads), "ms");
        figures.add(of + "its last 5 minutes, later reads", warmRead, "ms");
    }

    /** Each runs alone, since QuestDB's workers spin for a while before they sleep. */
    private static void trends(Figures figures, Hub hub, Path scratch) throws Exception {
        int seconds = SAMPLES / POINTS;
        String range = LongSeries.QUERY + "&from=" + LongSeries.START + "&to=" + LongSeries.START.plusSeconds(SAMPLES);
        Callable<JsonNode> trend = () -> sized(
                hub.rest()
                        .get("/api/history?" + range + "&interval=PT" + seconds + "S")
                        .path("buckets"),
                POINTS);
        Callable<JsonNode> odd = () -> hub.rest().get("/api/history?" + range + "&interval=PT" + (seconds + 1) + "S");
        hub.start();
        figures.add("Trend: Tagwell, first after a start", Timing.millis(trend), "ms");
        double ours = Timing.warmMillis(30, trend);
        figures.add("Trend: Tagwell", ours, "ms");
        figures.add(
                "Trend: Tagwell's chart",
                Timing.warmMillis(30, () -> hub.rest().get("/api/history/chart?" + range)),
                "ms");
        figures.add("Trend: Tagwell, by an interval that cuts every summary", Timing.warmMillis(3, odd), "ms");
        JsonNode buckets = trend.call();
        hub.kill();

        try (QuestDb quest = QuestDb.start(scratch)) {
            quest.query("CREATE TABLE oven AS (SELECT ((" + LongSeries.START.getEpochSecond()
                    + "L + n) * 1000000)::timestamp ts, " + LongSeries.SQL + " / 100.0 v FROM (SELECT x - 1 n FROM"
                    + " long_sequence(" + SAMPLES + "))) TIMESTAMP(ts) PARTITION BY MONTH BYPASS WAL");
            Callable<JsonNode> sampled = () -> sized(
                    quest.query("SELECT ts, count(), min(v), max(v), avg(v), first(v), last(v) FROM oven SAMPLE BY "
                            + seconds + "s"),
                    POINTS);
            double theirs = Timing.warmMillis(5, sampled);
            figures.add("Trend: QuestDB", theirs, "ms");
            figures.add("Trend: Tagwell's share of QuestDB's time", 100 * ours / theirs, "%");
            requireSame(buckets, sampled.call());
        }
    }

    private static JsonNode sized(JsonNode list, int size) {
        if (list.size() != size) {
            throw new IllegalStateException("The reply has " + list.size() + " entries, not " + size);
        }
        return list;
    }

    private static void requireSame(JsonNode buckets, JsonNode rows) {
        for (int i = 0; i < POINTS; i++) {
            JsonNode bucket = buckets.path(i);
            JsonNode row = rows.path(i);
            boolean same = Instant.parse(bucket.path("time").asText())
                    .equals(Instant.parse(row.path(0).asText()));
            for (int column = 0; column < COLUMNS.size(); column++) {
                same &= Math.abs(bucket.path(COLUMNS.get(column)).asDouble()
                                - row.path(column + 1).asDouble())
                        < 1e-9;
            }
            if (!same) {
                throw new IllegalStateException("The trends differ: " + bucket + " and " + row);
            }
        }
    }
}
