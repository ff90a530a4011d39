package io.tagwell.benchmarks.compare;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.peers.InfluxDb;
import io.tagwell.benchmarks.peers.QuestDb;
import io.tagwell.it.harness.Hub;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Samples of 10,000 series into InfluxDB, QuestDB and the hub, each of which syncs before it answers. */
final class HistoryContest {
    static final String NAME = "history";
    static final String INFLUX = "InfluxDB";
    static final String QUEST = "QuestDB";
    static final String UNBATCHED = "Tagwell, a message for each reading";
    static final int READINGS_IN_FLIGHT = 20_000;

    private static final Readings READINGS = new Readings("plant", 1000);

    /** How many readings of one device stand together, for the stores that gain by it. */
    private static final int BATCH = 50;

    private static final int SAMPLES = Readings.FIELDS.size();

    /** Long enough for the stores' compactions to count. */
    private static final int TIMED = 3;

    private HistoryContest() {}

    static void hold(Run run) throws Exception {
        // Go makes its system calls itself, so the slow disk does not reach InfluxDB. Its own setting does the same
        // for its log, and spares its other syncs.
        for (Disk disk : Disk.values()) {
            try (InfluxDb influx = InfluxDb.start(run.scratch, "wal-fsync-delay = \"" + disk.addedMicros + "us\"")) {
                run.versions.put(INFLUX, influx.version());
                run.race(INFLUX, new InfluxFeed(influx), SAMPLES, 0.4, TIMED, disk);
            }
        }
        try (QuestDb quest = QuestDb.start(run.scratch, "cairo.commit.mode=sync")) {
            run.versions.put(QUEST, quest.version());
            run.race(QUEST, new QuestFeed(quest), SAMPLES, 1.5, TIMED, Disk.FAST, Disk.SLOW);
        }
        for (String name : List.of(Report.TAGWELL, UNBATCHED)) {
            try (Hub hub = Hub.create()) {
                hub.settings(Load.OPEN_BROKER).start();
                HubFeed feed = new HubFeed(hub, READINGS, name.equals(UNBATCHED) ? 1 : BATCH);
                run.race(name, feed, SAMPLES, 1.5, TIMED, Disk.FAST, Disk.SLOW);
            }
        }
    }

    /** Batches of the size that its manual advises, from enough writers that one's sync keeps no core idle. */
    private static final class InfluxFeed extends HistoryFeed {
        private static final int LINES = 5000;
        private static final int WRITERS = READINGS_IN_FLIGHT / LINES;

        private final InfluxDb influx;

        InfluxFeed(InfluxDb influx) {
            super(READINGS);
            this.influx = influx;
        }

        @Override
        void write(int from, int to) throws Exception {
            int batches = readings.batches(from, to, BATCH);
            int step = LINES / BATCH;
            AtomicInteger next = new AtomicInteger();
            Load.Job writer = () -> {
                for (int first = next.getAndAdd(step); first < batches; first = next.getAndAdd(step)) {
                    influx.write(readings.lines(IntStream.range(first, Math.min(batches, first + step))
                            .flatMap(number -> readings.batch(from, to, BATCH, number))));
                }
            };
            Load.together(Collections.nCopies(WRITERS, writer));
        }

        /** It answers only once its cache has them. */
        @Override
        void awaitVisible(int count) {}

        @Override
        long storedSamples() throws Exception {
            return influx.query("SELECT count(*) FROM plant")
                    .at("/0/values/0")
                    .valueStream()
                    .skip(1)
                    .mapToLong(JsonNode::asLong)
                    .sum();
        }

        @Override
        Total stored(int device, String field) throws Exception {
            JsonNode row = influx.query(
                            "SELECT count(%s), sum(%1$s) FROM plant WHERE device = 'device%d'".formatted(field, device))
                    .at("/0/values/0");
            return new Total(row.path(1).asLong(), row.path(2).asDouble());
        }
    }

    /** Large batches from one writer, since rows that come in the order of time are only appended. */
    private static final class QuestFeed extends HistoryFeed {
        private static final int LINES = 50_000;

        private final QuestDb quest;

        QuestFeed(QuestDb quest) throws Exception {
            super(READINGS);
            this.quest = quest;
            quest.query(Readings.FIELDS.stream()
                    .map(field -> field + " DOUBLE")
                    .collect(Collectors.joining(
                            ", ",
                            "CREATE TABLE plant (device SYMBOL CAPACITY 2048, ",
                            ", timestamp TIMESTAMP) TIMESTAMP(timestamp) PARTITION BY DAY WAL")));
        }

        /** Each batch is made while the one before it is being written. */
        @Override
        void write(int from, int to) throws Exception {
            String[] batch = {readings.lines(IntStream.range(from, Math.min(to, from + LINES)))};
            for (int end = from + LINES; !batch[0].isEmpty(); end += LINES) {
                String lines = batch[0];
                int first = Math.min(to, end);
                Load.together(List.of(
                        () -> quest.write(lines),
                        () -> batch[0] = readings.lines(IntStream.range(first, Math.min(to, first + LINES)))));
            }
        }

        @Override
        void awaitVisible(int count) {
            Load.until(() -> quest.query("SELECT count() FROM plant").at("/0/0").asLong() >= count);
        }

        @Override
        long storedSamples() throws Exception {
            String counts = Readings.FIELDS.stream().map("count(%s)"::formatted).collect(Collectors.joining(" + "));
            return quest.query("SELECT " + counts + " FROM plant").at("/0/0").asLong();
        }

        @Override
        Total stored(int device, String field) throws Exception {
            JsonNode row = quest.query(
                            "SELECT count(%s), sum(%1$s) FROM plant WHERE device = 'device%d'".formatted(field, device))
                    .path(0);
            return new Total(row.path(0).asLong(), row.path(1).asDouble());
        }
    }
}
