package io.tagwell.plugin.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.mqtt.fixture.Mosquitto;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Against a real InfluxDB. */
class InfluxTest {
    private static final int PORT = Mosquitto.freePort();
    private static final long T0 = TestLane.TIME_MICROS;
    private static final HttpClient CLIENT = HttpClient.newHttpClient();
    private static final String TOPICS = "'Mode': 'Topic', 'TopicFilter': '#', ";
    private static Process server;

    private final HttpDestinationFactory factory = new HttpDestinationFactory();
    private DestinationSetup setup;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        Path config =
                Files.writeString(folder.resolve("influxdb.conf"), """
                reporting-enabled = false
                reporting-disabled = true
                bind-address = "127.0.0.1:%d"
                [meta]
                dir = "%3$s/meta"
                [data]
                dir = "%3$s/data"
                wal-dir = "%3$s/wal"
                [monitor]
                store-enabled = false
                [http]
                bind-address = "127.0.0.1:%2$d"
                """.formatted(Mosquitto.freePort(), PORT, folder));
        server = new ProcessBuilder("influxd", "-config", config.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        await().atMost(Duration.ofSeconds(60)).ignoreExceptions().until(() -> query("CREATE DATABASE plant") != null);
    }

    @AfterAll
    static void stop() throws InterruptedException {
        server.destroyForcibly().waitFor();
    }

    private static JsonNode query(String influxQl) throws Exception {
        URI uri = URI.create(
                "http://127.0.0.1:" + PORT + "/query?db=plant&epoch=u&q=" + URLEncoder.encode(influxQl, UTF_8));
        HttpRequest request = HttpRequest.newBuilder(uri)
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        return new ObjectMapper()
                .readTree(CLIENT.send(request, HttpResponse.BodyHandlers.ofString())
                        .body())
                .at("/results/0/series");
    }

    private static String values(String influxQl) throws Exception {
        return query(influxQl).at("/0/values").toString().replace('"', '\'');
    }

    private void configure(String path, String subscription) {
        setup = Setups.destination(
                factory,
                ("{'BaseUrl': 'http://127.0.0.1:" + PORT + "', 'Gzip': true, 'Subscriptions': {'all': {'Path': '" + path
                                + "', 'BodyFormat': 'InfluxLineProtocol', " + subscription + "}}}")
                        .replace('\'', '"'));
    }

    private WriteResult write(Batch batch) throws Exception {
        try (Destination destination = factory.open(setup, new RecordingDestinationContext())) {
            return destination.write(batch).toCompletableFuture().get();
        }
    }

    private static RowContent row(long after, Map<String, Value> fields) {
        return TestLane.row("plant/a", T0 + after, fields);
    }

    @Test
    void aWholeNumberAndThenAFractionShareOneFieldAlsoWhenBackfilled() throws Exception {
        configure("write?db=plant", TOPICS + "'Measurement': 'bar'");
        RowContent[] rows = {
            row(1, Map.of("p", Value.of(6))),
            row(2, Map.of("p", Value.of(6.4))),
            row(3, Map.of("p", Value.of(9_007_199_254_740_993L)))
        };

        assertThat(write(TestLane.of(setup).batch(rows)).rejections()).isEmpty();
        assertThat(write(new TestLane(setup.subscriptions().get(0), Lane.Kind.BACKFILL).batch(rows))
                        .rejections())
                .isEmpty();
        assertThat(values("SELECT p, p_exact FROM bar"))
                .isEqualTo("[[%d,6,null],[%d,6.4,null],[%d,9007199254740992,'9007199254740993']]"
                        .formatted(T0 + 1, T0 + 2, T0 + 3));
    }

    @Test
    void noTextBreaksALineOrAddsOne() throws Exception {
        configure(
                "write?db=plant",
                TOPICS + "'Measurement': '#odd [topic.2],x', 'TagColumns': ['bay'], 'Tags': {'site name': 'a=b'}");
        List<String> texts = List.of("Bay 2,a=b", "one\nstray x=1 1", "ends\\", "a\\,b\\ c", "\"q\"");
        RowContent[] rows = IntStream.range(0, texts.size())
                .mapToObj(i -> row(
                        i, Map.of("bay", Value.of(texts.get(i)), "time", Value.of(texts.get(i)), "k =,\\", Value.TRUE)))
                .toArray(RowContent[]::new);

        assertThat(write(TestLane.of(setup).batch(rows)).rejections()).isEmpty();
        JsonNode series = query("SELECT bay, time_, \"site name\", \"k =,%5C\" FROM /odd|stray/");
        assertThat(series).hasSize(1);
        assertThat(series.at("/0/name").asText()).isEqualTo("%23odd a,x");
        assertThat(series.at("/0/values"))
                .extracting(point -> point.get(1).asText())
                .containsExactly("Bay 2,a=b", "one\\nstray x=1 1", "ends%5C", "a%5C,b%5C c", "\"q\"");
        assertThat(series.at("/0/values"))
                .extracting(point -> point.get(2).asText())
                .isEqualTo(texts.stream().map(text -> text.replace("\n", "\\n")).toList());
        assertThat(series.at("/0/values"))
                .allMatch(point ->
                        point.get(3).asText().equals("a=b") && point.get(4).asBoolean());
    }

    @Test
    void aValueOfAnotherTypeIsRejectedAloneAndANullRowIsNoLine() throws Exception {
        configure("write?db=plant&precision=ms", TOPICS + "'Measurement': 'mixed'");
        TestLane lane = TestLane.of(setup);
        write(lane.batch(row(1000, Map.of("v", Value.of(1)))));
        WriteResult result = write(lane.batch(
                row(2000, Map.of("v", Value.of("n/a"))),
                row(3000, Map.of("v", Value.NULL)),
                row(4000, Map.of("v", Value.of(4)))));

        assertThat(result.rejections())
                .singleElement()
                .matches(rejection -> rejection.row() == 0 && rejection.reason().contains("type conflict"));
        assertThat(values("SELECT v FROM mixed")).isEqualTo("[[%d,1],[%d,4]]".formatted(T0 + 1000, T0 + 4000));
    }

    @Test
    void declaredColumnsKeepTheirTypesAndInstancesTheirOwnPoints() throws Exception {
        TestType pump = TestType.named("urn:demo:Pump")
                .with("urn:demo:starts", DataType.INT32)
                .with("urn:demo:serviced", DataType.DATE_TIME);
        configure("write?db=plant", "'Mode': 'Type', 'TypeUri': 'urn:demo:Pump', 'Measurement': '[type.name]'");
        TestLane lane = TestLane.of(setup, pump);
        write(lane.batch(
                lane.deltaRow("urn:demo:P1", T0, Map.of("starts", Value.of(3), "serviced", Value.of(T0)), Quality.GOOD),
                lane.deltaRow("urn:demo:P2", T0, Map.of("starts", Value.of(4)), Quality.UNCERTAIN)));

        assertThat(values("SHOW FIELD KEYS FROM Pump"))
                .isEqualTo("[['serviced','string'],['starts','integer'],['starts_quality','integer']]");
        assertThat(values("SELECT instanceUri, starts, starts_quality, serviced FROM Pump"))
                .contains("'urn:demo:P1',3,null,'2026-05-28T20:26:40Z'", "'urn:demo:P2',4,64,null");
    }

    @Test
    void aMissingDatabaseIsTheSetUpsFault() {
        configure("write?db=absent", TOPICS + "'Measurement': 'm'");

        assertThatThrownBy(() -> write(TestLane.of(setup).batch(row(0, Map.of("v", Value.of(1))))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("database not found");
    }
}
