package io.tagwell.engine.hub;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.destination.Lane;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.csv.BadFileException;
import io.tagwell.engine.csv.CsvOptions;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.transfer.Export;
import io.tagwell.engine.transfer.Imports;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.SampleCursor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TransferTest {
    private static final List<String> AWKWARD = List.of(
            "",
            "=1+1",
            "-5",
            "@x",
            "\tx",
            "007",
            "1.5",
            "1,5",
            "true",
            "NaN",
            "n/a",
            "'",
            "'x",
            " x",
            "x ",
            "x\u2003",
            "a,\"b\";c",
            "a\r\nb\n",
            "Mar 3",
            "2024-01-31",
            "[1]",
            "base64:AA==",
            "json:1",
            "Error 5",
            "(5)",
            "温度",
            "time",
            "Time",
            "date",
            "topic",
            "value",
            "Value",
            "quality",
            "name",
            "field",
            "a#b",
            "plain");

    private Rig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new Rig(1).start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private Imports.Result load(String topic, String csv) throws IOException {
        return load(rig, topic, csv);
    }

    static String wideCsv(Rig rig, String topic) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new Export(rig.engine.historian(), rig.engine.series().topic(topic).series(), Long.MIN_VALUE, Long.MAX_VALUE)
                .writeWide(Export.Format.CSV, out);
        return out.toString(UTF_8);
    }

    static Imports.Result load(Rig rig, String topic, String csv) throws IOException {
        CsvOptions options = new CsvOptions(ZoneOffset.UTC, null, UTF_8, null);
        return rig.engine.imports().run(new ByteArrayInputStream(csv.getBytes(UTF_8)), topic, options);
    }

    private List<String> listed() throws IOException {
        return rig.engine
                .series()
                .topics(TopicFilter.parse("#"), "")
                .filter(Topic::hasValue)
                .map(Topic::name)
                .toList();
    }

    @Test
    void importingTwiceChangesNothingAndBothVersionsOfAnAlarmStay() throws IOException {
        String csv = "time,alarm\n2024-01-31 10:00:00,true\n2024-01-31 10:00:00,false\n";
        assertThat(load("press", csv).added()).isEqualTo(2);
        assertThat(load("press", csv).added()).isZero();
        assertThat(rig.history("press", "alarm", false)).containsExactly("false");
        assertThat(rig.history("press", "alarm", true)).containsExactly("true", "false");
    }

    @Test
    void itFollowsSamplesThatWereNotYetSealed() throws IOException {
        rig.publish("oven", "{\"ts\":\"2024-01-31T10:00:00Z\",\"a\":1,\"b\":1}");
        assertThat(load("oven", "time,a,b\n2024-01-31 10:00,1,2").added()).isEqualTo(1);
        assertThat(rig.history("oven", "b", true)).containsExactly("1", "2");
    }

    @Test
    void aBadFileLeavesNoSampleNameOrUpload() throws IOException {
        assertThatThrownBy(() -> load("oven", "time,a\n2024-01-31,1\n2024-02-30,2"))
                .isInstanceOf(BadFileException.class);
        assertThatThrownBy(() -> load("_errors/x", "time,a\n2024-01-31,1")).hasMessageContaining("cannot be a topic");
        assertThatThrownBy(() -> load(null, "time,a\n2024-01-31,1")).hasMessageContaining("--topic");
        assertThat(rig.engine.series().topicCount()).isZero();
        assertThat(rig.disk.list(Path.of("/data/uploads"))).isEmpty();
    }

    @Test
    void aFilesTopicsStayReplaceOrGoBelowTheGivenOne() throws IOException {
        String one = "time,topic,a\n2024-01-31,plant/oven,1\n";
        String two = one + "2024-01-31,plant/mixer,1\n";
        assertThat(load(null, two).topics()).containsExactly("plant/oven", "plant/mixer");
        assertThat(load("plant", two).topics()).containsExactly("plant/oven", "plant/mixer");
        assertThat(load("copy", two).topics()).containsExactly("copy/plant/oven", "copy/plant/mixer");
        assertThat(load("copy", one).topics()).containsExactly("copy");
    }

    @Test
    void itIsListedButReachesDestinationsOnlyByBackfill() throws IOException {
        load("oven", "time,n\n2024-01-31,1\n2024-02-01,2");
        rig.restart();
        assertThat(listed()).containsExactly("oven");
        assertThat(rig.engine.series().topic("oven").find("n").imported().value())
                .isEqualTo(Value.of(2));

        Sink sink = new Sink();
        rig.destination("d", sink, Rig.rows("#"));
        load("oven", "time,n\n2024-02-02,3");
        rig.publish("other", "{\"n\":9}");
        sink.awaitRows(1);
        assertThat(sink.rows()).containsExactly("n=9");

        rig.engine.deliveries().resends().startBackfill("d", "all", new Span(0, 1_710_000_000_000_000L));
        sink.awaitRows(4);
        assertThat(sink.rows(Lane.Kind.BACKFILL)).containsExactly("n=1", "n=2", "n=3");
    }

    @Test
    void itBringsADeletedTopicBack() throws IOException {
        load("oven", "time,a\n2024-01-31,1");
        rig.engine.cleanup().delete(rig.engine.series().topic("oven"));
        assertThat(listed()).isEmpty();
        load("oven", "time,b\n2024-01-31,2");
        assertThat(listed()).containsExactly("oven");
        assertThat(rig.history("oven", "a", false)).containsExactly("1");
    }

    @Test
    void aPowerCutAtAnyStepLeavesAllOrNothing() throws IOException {
        // More than a head, so that it is staged in several files.
        String csv = IntStream.range(0, 5000)
                .mapToObj(row -> (1_700_000_000 + row) + (row % 2 == 0 ? ",new," : ",deleted,") + row + "," + -row)
                .collect(Collectors.joining("\n", "time,topic,a,b\n", ""));
        Set<Integer> outcomes = new HashSet<>();
        boolean answered = false;
        for (int step = 1; !answered; step++) {
            rig.close();
            rig = new Rig(step).start();
            rig.publish("deleted", "1");
            rig.engine.cleanup().delete(rig.engine.series().topic("deleted"));
            rig.disk.cutPowerAt(step);
            try {
                load(null, csv);
                answered = true;
            } catch (IOException e) {
                assertThat(rig.disk.isDown()).isTrue();
            }
            rig.cutPower();
            int samples = rig.history("new", "a", true).size();
            assertThat(samples).as("step %d", step).isIn(answered ? List.of(2500) : List.of(0, 2500));
            assertThat(rig.history("deleted", "b", true)).as("step %d", step).hasSize(samples);
            assertThat(listed()).as("step %d", step).hasSize(samples == 0 ? 0 : 2);
            assertThat(load(null, csv).added()).isEqualTo(10_000 - 4L * samples);
            assertThat(rig.disk.list(Path.of("/data/uploads"))).isEmpty();
            outcomes.add(answered ? -1 : samples);
        }
        assertThat(outcomes).containsExactlyInAnyOrder(0, 2500, -1);
    }

    @Test
    void anImportThatWasCutOffIsNotShownBecauseAnEarlierOneHadMostOfIt() throws IOException {
        String earlier = IntStream.range(0, 40)
                .mapToObj(n -> "2024-01-31,old/" + n + ",1\n")
                .collect(Collectors.joining("", "time,topic,a\n", ""));
        boolean answered = false;
        for (int step = 1; !answered; step++) {
            rig.close();
            rig = new Rig(step).start();
            load(null, earlier);
            rig.disk.cutPowerAt(step);
            try {
                load(null, earlier + "2024-01-31,new,1");
                answered = true;
            } catch (IOException e) {
                assertThat(rig.disk.isDown()).isTrue();
            }
            rig.cutPower();
            assertThat(listed())
                    .as("step %d", step)
                    .hasSize(40 + rig.history("new", "a", true).size());
        }
    }

    @Test
    void aFileThatBeginsInAnotherEncodingIsNotLeftOpen() throws IOException {
        byte[] csv = "Öl,time\n1,2024-01-31".getBytes(ISO_8859_1);
        CsvOptions options = new CsvOptions(ZoneOffset.UTC, null, UTF_8, null);
        Rig own = new Rig(2).start();
        try (own) {
            assertThatThrownBy(() -> own.engine.imports().run(new ByteArrayInputStream(csv), "oven", options))
                    .hasMessageContaining("--encoding");
        }
        assertThat(own.disk.openFiles()).isZero();
    }

    @Test
    void aWideTableTakes10000SeriesAndNoMore() throws IOException {
        rig.publish(
                "wide",
                IntStream.range(0, 10_001)
                        .mapToObj(n -> "\"f" + n + "\":1")
                        .collect(Collectors.joining(",", "{", "}")));
        List<Series> series = rig.engine.series().topic("wide").series();
        Export tooWide = new Export(rig.engine.historian(), series, Long.MIN_VALUE, Long.MAX_VALUE);
        Export widest = new Export(rig.engine.historian(), series.subList(1, 10_001), Long.MIN_VALUE, Long.MAX_VALUE);

        assertThat(tooWide.obstacleToWide()).hasValue("The limit is 10,000 series in a wide table.");
        assertThat(widest.obstacleToWide()).isEmpty();
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        widest.writeWide(Export.Format.CSV, out);
        assertThat(out.toString(UTF_8).lines().map(line -> line.split(",", -1).length))
                .containsExactly(10_001, 10_001);
    }

    @Test
    void aVersionThatWasCorrectedDoesNotShapeAWideTable() throws IOException {
        load("oven", "time,a\n2024-01-31,Shutdown");
        load("oven", "time,a\n2024-01-31,1.5");
        assertThat(wideCsv(rig, "oven")).isEqualTo("time,a\r\n2024-01-31T00:00:00Z,1.5\r\n");
    }

    @Test
    void anImportStopsAtTheDisksReserve() {
        rig.reserveBytes = Long.MAX_VALUE / 2;
        rig.apply();
        assertThatThrownBy(() -> load("oven", "time,a\n2024-01-31,1")).hasMessageContaining("Disk:ReserveBytes");
    }

    @Test
    void anExportImportsAgainUnchanged() throws IOException {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            boolean wide = seed % 3 > 0;
            List<Series> series = randomSeries(random, "s" + seed);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            Export export = new Export(rig.engine.historian(), series, Long.MIN_VALUE, Long.MAX_VALUE);
            if (wide) {
                export.writeWide(Export.Format.CSV, out);
            } else {
                export.writeLong(Export.Format.CSV, true, out);
            }
            String csv = out.toString(UTF_8);
            assertThat(csv).as("no cell is a formula").doesNotContainPattern("(^|,)\"?([=@+\t]|-[^0-9I])");

            Imports.Result result = load("copy" + seed, csv);
            assertThat(result.series()).as(csv).isEqualTo(series.size());
            for (Series original : series) {
                String topic = result.topics().size() == 1
                        ? "copy" + seed
                        : "copy" + seed + "/" + original.topic().name();
                Series copy = rig.engine.series().topic(topic).find(original.field());
                assertThat(samples(copy, true)).as(csv).isEqualTo(samples(original, !wide));
            }
        }
    }

    private List<Series> randomSeries(Random random, String topic) throws IOException {
        SeriesDictionary dictionary = rig.engine.series();
        int topics = 1 + random.nextInt(2);
        List<Series> series = IntStream.rangeClosed(0, random.nextInt(4))
                .mapToObj(i -> dictionary.obtainSeries(
                        dictionary.obtainTopic("=" + topic + "/" + random.nextInt(topics)), awkward(random)))
                .distinct()
                .toList();
        try (HistoryImport samples = rig.engine.historian().beginImport()) {
            for (Series one : series) {
                for (int i = random.nextInt(12); i >= 0; i--) {
                    int quality = random.nextInt(30) == 0 ? random.nextInt(Quality.MAX) : Quality.GOOD;
                    samples.add(
                            one.id(), 1_700_000_000_000_000L + random.nextInt(12) * 500_001L, value(random), quality);
                }
            }
            samples.commit();
        }
        return series;
    }

    private static String awkward(Random random) {
        return AWKWARD.get(random.nextInt(AWKWARD.size()));
    }

    private static Value value(Random random) {
        return switch (random.nextInt(10)) {
            case 0 ->
                List.of(Value.NULL, Value.TRUE, Value.FALSE, Value.of(Double.NaN), Value.of(-0.0))
                        .get(random.nextInt(5));
            case 1 -> Value.of(random.nextLong());
            case 2 -> Value.ofUnsigned(random.nextLong());
            case 3 -> Value.of(random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20));
            case 4 -> Value.of(random.nextInt(5000) / 1000.0);
            case 5 -> Value.ofJson(random.nextBoolean() ? "[1,{\"a\":\"x;y\"}]" : "1e999");
            case 6 -> Value.ofBytes(new byte[random.nextInt(3)]);
            default -> Value.of(awkward(random));
        };
    }

    private List<List<Object>> samples(Series series, boolean all) throws IOException {
        List<List<Object>> samples = new ArrayList<>();
        try (SampleCursor cursor =
                rig.engine.historian().read(new int[] {series.id()}, Long.MIN_VALUE, Long.MAX_VALUE, all)) {
            while (cursor.next()) {
                samples.add(List.of(cursor.timeMicros(), cursor.value().type(), cursor.value(), cursor.quality()));
            }
        }
        return samples;
    }
}
