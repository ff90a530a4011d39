package io.tagwell.store.history.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.disk.LocalDisk;
import io.tagwell.store.history.KeepRules;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another program reads the sealed files, without the hub. */
class DuckDbTest {
    private static final long NOON = Micros.of(Instant.parse("2026-03-01T12:00:00.000001Z"));

    @TempDir
    Path folder;

    private EmbeddedHistory history;

    @BeforeEach
    void open() throws IOException {
        history = EmbeddedHistory.open(new LocalDisk(), folder, Sample.NAMES, HistoryOptions.DEFAULT, report -> {});
    }

    @AfterEach
    void close() throws IOException {
        history.close();
    }

    private void seal() throws IOException {
        history.advance(history.sealedThrough() + 1);
        history.seal();
    }

    private List<String> query(String sql) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        String files = "'" + folder.toString().replace("'", "''") + "/*.parquet'";
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql.replace("FILES", files))) {
            List<String> lines = new ArrayList<>();
            while (rows.next()) {
                lines.add(rows.getString(1));
            }
            return lines;
        }
    }

    @Test
    void readsEveryTypeByTopicAndField() throws Exception {
        List<Value> values = List.of(
                Value.of(1.5),
                Value.of(Long.MIN_VALUE),
                Value.ofUnsigned(-1),
                Value.TRUE,
                Value.of("温度"),
                Value.ofJson("[1,2]"),
                Value.ofBytes(new byte[] {0, -1}),
                Value.NULL);
        for (int i = 0; i < values.size(); i++) {
            history.add(12, NOON + i, values.get(i), i);
            history.add(13, NOON + i, Value.of(0.0), Quality.GOOD);
        }
        seal();
        assertThat(query("""
                select concat_ws(' ', series, epoch_us(time) % 100, quality, value_double, value_long, value_unsigned,
                    value_boolean, value_text, value_json, hex(value_bytes))
                from FILES where topic = 'plant/Öfen/1' and field = 'f2' order by time"""))
                .containsExactly(
                        "12 1 0 1.5",
                        "12 2 1 -9223372036854775808",
                        "12 3 2 18446744073709551615",
                        "12 4 3 true",
                        "12 5 4 温度",
                        "12 6 5 [1,2]",
                        "12 7 6 00FF",
                        "12 8 7");
        assertThat(
                        query(
                                "select typeof(time) from FILES where time = timestamptz '2026-03-01 12:00:00.000001+00' and series = 12"))
                .containsExactly("TIMESTAMP WITH TIME ZONE");
        assertThat(query("select decode(value) from parquet_kv_metadata(FILES) where decode(key) = 'tagwell.format'"))
                .containsExactly("1");
    }

    @Test
    void ordersVersionsBySealAndRevision() throws Exception {
        history.add(1, NOON, Value.of(3L), Quality.GOOD);
        history.add(1, NOON, Value.of(1L), Quality.GOOD);
        seal();
        history.add(1, NOON, Value.of(2L), Quality.GOOD);
        seal();
        assertThat(query("select value_long from FILES order by seal, revision"))
                .containsExactly("3", "1", "2");
        assertThat(query("""
                select value_long from FILES
                qualify row_number() over (partition by series, time order by seal desc, revision desc) = 1""")).containsExactly("2");
    }

    @Test
    void readsJoinedFilesWithSummariesInAndBesideThem() throws Exception {
        for (int file = 0; file < CompactionPlan.FAN_IN; file++) {
            for (long second = 0; second < 40_000; second++) {
                history.add(file % 2, NOON + second * 1_000_000, Value.of((long) file), Quality.GOOD);
            }
            seal();
        }
        history.compact();
        history.expire(new Retention(NOON + TimeUnit.DAYS.toMicros(9), new KeepRules(Map.of(0, 1L))));
        assertThat(history.stats().files()).isEqualTo(2);
        assertThat(query("""
                select series || ' ' || value_long || ' ' || count(*) from (select * from FILES
                    qualify row_number() over (partition by series, time order by seal desc, revision desc) = 1)
                group by series, value_long""")).containsExactly("1 5 40000");
    }

    @Test
    void readsEachEncodingOfDoublesAsTheHubDoes() throws Exception {
        Random random = new Random(1);
        double[] levels = random.doubles(200).toArray();
        List<Sample> samples = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            samples.add(Sample.good(1, NOON + i, Value.of(levels[random.nextInt(levels.length)])));
            samples.add(Sample.good(2, NOON + i, Value.of(20 + random.nextGaussian())));
        }
        for (int i = 0; i < 20_000; i++) {
            samples.add(Sample.good(4, NOON + 20_001 + i, Value.of(levels[i % 5 * (i % 7)])));
        }
        samples.add(Sample.good(3, NOON + 50_000, Value.of(Math.PI)));
        samples.forEach(sample -> sample.addTo(history));
        seal();
        assertThat(
                        query(
                                "select distinct split_part(encodings, ',', 1) from parquet_metadata(FILES) where path_in_schema = 'value_double'"))
                .containsExactlyInAnyOrder("PLAIN", "BYTE_STREAM_SPLIT", "RLE_DICTIONARY");
        assertThat(query("select value_double from FILES order by time, series").stream()
                        .map(Double::valueOf)
                        .toList())
                .isEqualTo(samples.stream()
                        .map(sample -> sample.value().asDouble())
                        .toList());
        assertThat(Sample.allVersions(history, 1, 2, 3, 4)).isEqualTo(samples);
    }

    @Test
    void noisyDecimalsAreCompressedThoroughlyAndStayExact() throws Exception {
        Random random = new Random(1);
        List<Sample> samples = new ArrayList<>();
        for (int i = 0; i < 10_000; i++) {
            samples.add(Sample.good(1, NOON + i, Value.of((190_000 + random.nextInt(40_000)) / 1e6)));
        }
        samples.forEach(sample -> sample.addTo(history));
        seal();
        assertThat(history.stats().fileBytes())
                .as("zstd's usual level takes 62,000 for the values alone")
                .isLessThan(57_000);
        assertThat(query("select value_double from FILES order by time").stream()
                        .map(Double::valueOf)
                        .toList())
                .isEqualTo(samples.stream()
                        .map(sample -> sample.value().asDouble())
                        .toList());
        assertThat(Sample.allVersions(history, 1)).isEqualTo(samples);
    }
}
