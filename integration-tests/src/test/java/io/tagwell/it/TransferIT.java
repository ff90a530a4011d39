package io.tagwell.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.util.ValueVectorUtility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Export and import on one hub, with other programs' readers. Each test writes to topics of its own. */
class TransferIT {
    private static final int MANY = 70_000;
    private static final String TYPES = """
            time,topic,field,value,quality
            2024-01-31T10:00:00Z,types/a,temp,6,192
            2024-01-31T10:00:00Z,types/a,count,-9007199254740993,192
            2024-01-31T10:00:00Z,types/a,big,18446744073709551615,192
            2024-01-31T10:00:00Z,types/a,on,true,192
            2024-01-31T10:00:00Z,types/a,note,'=温度,192
            2024-01-31T10:00:00Z,types/a,raw,base64:AP8=,192
            2024-01-31T10:00:01Z,types/a,temp,6.4,64
            2024-01-31T10:00:01Z,types/a,note,"[1,2]",192
            2024-01-31T10:00:01Z,types/b,temp,,0
            """;

    private static Hub hub;
    private static Rest rest;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() throws IOException {
        hub = Hub.create().start();
        rest = hub.rest();
        load("", TYPES).expect(200);
        load("topic=many", manyRows(1_700_000_000)).expect(200);
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    /** More rows than a batch. Every seventh has a text. */
    private static String manyRows(int firstSecond) {
        return IntStream.range(0, MANY)
                .mapToObj(row -> (firstSecond + row) + "," + row + "," + (row % 7 == 0 ? "text" + row : ""))
                .collect(Collectors.joining("\n", "time,n,t\n", ""));
    }

    private static Reply load(String query, String csv) {
        return rest.call("POST", "/api/history/import?" + query, "text/csv", csv.getBytes(UTF_8));
    }

    private static String csv(String query) {
        return rest.send(rest.request("/api/history?" + query).header("Accept", "text/csv"))
                .expect(200)
                .body()
                .replace("\r\n", "\n");
    }

    private Path download(String query, String mediaType) throws Exception {
        HttpRequest request = rest.request("/api/history?" + query)
                .header("Accept", mediaType)
                .build();
        HttpResponse<Path> reply = HttpClient.newHttpClient()
                .send(request, HttpResponse.BodyHandlers.ofFile(Files.createTempFile(folder, "table", "")));
        assertThat(reply.headers().firstValue("Content-Type")).contains(mediaType);
        return reply.body();
    }

    /** The schema, then each row's cells between spaces. */
    private List<String> arrow(String query) throws Exception {
        Path file = download(query, "application/vnd.apache.arrow.stream");
        try (RootAllocator memory = new RootAllocator();
                ArrowStreamReader reader = new ArrowStreamReader(Files.newInputStream(file), memory)) {
            VectorSchemaRoot batch = reader.getVectorSchemaRoot();
            List<String> rows = new ArrayList<>(List.of(batch.getSchema().toString()));
            while (reader.loadNextBatch()) {
                ValueVectorUtility.validate(batch);
                IntStream.range(0, batch.getRowCount())
                        .mapToObj(row -> batch.getFieldVectors().stream()
                                .map(column -> show(column.getObject(row)))
                                .collect(Collectors.joining(" ")))
                        .forEach(rows::add);
            }
            return rows;
        }
    }

    private static String show(Object cell) {
        return cell == null
                ? "-"
                : cell instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : cell.toString();
    }

    private List<String> parquet(String query, String sql) throws Exception {
        return duckDb(sql.replace("FILE", "read_parquet('" + download(query, "application/vnd.apache.parquet") + "')"));
    }

    private static List<String> duckDb(String sql) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> lines = new ArrayList<>();
            while (rows.next()) {
                StringJoiner line = new StringJoiner(" ");
                for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                    line.add(show(rows.getObject(column)));
                }
                lines.add(line.toString());
            }
            return lines;
        }
    }

    @Test
    void csvIsWhatWasImported() {
        assertThat(csv("filter=types/%23")).isEqualTo(TYPES);
        assertThat(csv("topic=types/a&field=temp&field=on&layout=wide")).isEqualTo("""
                time,temp,temp#quality,on
                2024-01-31T10:00:00Z,6,192,true
                2024-01-31T10:00:01Z,6.4,64,
                """);
        assertThat(csv("topic=types/b&field=temp&topic=types/a&field=on&layout=wide&from=2024-01-31T10:00:01Z"))
                .isEqualTo("time,types/b#temp,types/b#temp#quality,types/a#on\n2024-01-31T10:00:01Z,,0,\n");
        assertThat(csv("filter=types/%2B&field=temp&to=2024-01-31T10:00:01Z")).hasLineCount(2);
    }

    @Test
    void aLinkDownloadsAFileAndAnyOtherRequestGetsJson() {
        Reply link = rest.send(
                rest.request("/api/history?topic=types/a&format=csv").header("Accept", "text/html,*/*;q=0.8"));
        assertThat(link.headers().firstValue("Content-Disposition")).contains("attachment; filename=\"types-a.csv\"");
        assertThat(rest.call("HEAD", "/api/history?topic=many&format=arrow")
                        .expect(200)
                        .headers()
                        .firstValue("Content-Type"))
                .contains("application/vnd.apache.arrow.stream");
        assertThat(link.body()).startsWith("\uFEFFtime,");
        Reply plain = rest.send(
                rest.request("/api/history?topic=many&field=n&limit=1").header("Accept", "text/csv;q=0.5,*/*"));
        assertThat(plain.json().path("samples")).hasSize(1);
    }

    @Test
    void arrowsOwnReaderReadsEveryType() throws Exception {
        assertThat(arrow("filter=types/%23").stream().skip(1).map(row -> row.substring(9)))
                .containsExactly(
                        "0000000 types/a temp 6.0 192 6 - - - - -",
                        "0000000 types/a count -9.007199254740992E15 192 -9007199254740993 - - - - -",
                        "0000000 types/a big 1.8446744073709552E19 192 - -1 - - - -",
                        "0000000 types/a on - 192 - - true - - -",
                        "0000000 types/a note - 192 - - - =温度 - -",
                        "0000000 types/a raw - 192 - - - - - 00ff",
                        "1000000 types/a temp 6.4 64 - - - - - -",
                        "1000000 types/a note - 192 - - - - [1,2] -",
                        "1000000 types/b temp - 0 - - - - - -");
        assertThat(arrow("topic=types/a&layout=wide"))
                .containsExactly(
                        "Schema<time: Timestamp(MICROSECOND, UTC), temp: FloatingPoint(DOUBLE), temp#quality: Int(64, true),"
                                + " count: Int(64, true), big: Int(64, false), on: Bool, note: Utf8, raw: Binary>",
                        "1706695200000000 6.0 192 -9007199254740993 -1 true =温度 00ff",
                        "1706695201000000 6.4 64 - - - [1,2] -");
        assertThat(arrow("topic=many&layout=wide").stream().skip(1).toList())
                .isEqualTo(IntStream.range(0, MANY)
                        .mapToObj(
                                row -> (1_700_000_000 + row) + "000000 " + row + (row % 7 == 0 ? " text" + row : " -"))
                        .toList());
        assertThat(arrow("topic=many&to=2000-01-01T00:00:00Z")).hasSize(1);
    }

    @Test
    void duckDbReadsEveryTypeOfParquet() throws Exception {
        assertThat(parquet(
                        "topic=types/a&layout=wide",
                        "select epoch_us(time), * exclude (time, raw), hex(raw) from FILE"))
                .containsExactly(
                        "1706695200000000 6.0 192 -9007199254740993 18446744073709551615 true =温度 00FF",
                        "1706695201000000 6.4 64 - - - [1,2] -");
        assertThat(parquet("topic=many", """
                select field, count(*), sum(value_long), count(*) filter (value = epoch(time) - 1700000000),
                    count(*) filter (value_text = 'text' || (epoch(time)::bigint - 1700000000))
                from FILE where topic = 'many' group by field order by field""")).containsExactly("n 70000 2449965000 70000 0", "t 10000 - 0 10000");
        assertThat(parquet("topic=many&to=2000-01-01T00:00:00Z", "select count(*) from FILE"))
                .containsExactly("0");
    }

    @Test
    void theManualsQueryReadsTheSealedFiles() throws Exception {
        rest.publish("plant/oven", "[{\"ts\":1700000000,\"temp\":180},{\"ts\":1700000001,\"temp\":1.5}]");
        load("topic=plant/oven", "time,temp\n1700000001,181.5").expect(200);
        String manual = Files.readString(Distribution.CHECKOUT.resolve("docs/history.md"));
        String query = manual.replaceFirst("(?s).*?```sql\n(.*?);\n```.*", "$1")
                .replace("var/data/history", hub.home().resolve("data/history").toString());
        assertThat(duckDb("select epoch(time)::bigint, value from (" + query + ")"))
                .containsExactly("1700000000 180.0", "1700000001 181.5");
    }

    @Test
    void aFieldDoesNotPassForAnothersQuality() {
        rest.publish("clash", "{\"a\":1,\"a#quality\":2}");
        assertThat(rest.call("GET", "/api/history?topic=clash&format=csv&layout=wide")
                        .expect(400)
                        .body())
                .contains("long layout");
    }

    @Test
    void aClientExportsOnlyWhatItMayRead() {
        JsonNode client = rest.call("POST", "/api/clients", "{\"name\":\"b\",\"subscribe\":[\"types/b\"]}")
                .expect(201)
                .json();
        String form = "client_id=" + client.path("id").asText() + "&client_secret="
                + Rest.encode(client.path("secret").asText());
        String bearer = "Bearer "
                + rest.send(rest.anonymous("/api/oauth/token")
                                .header("Content-Type", "application/x-www-form-urlencoded")
                                .POST(HttpRequest.BodyPublishers.ofString(form)))
                        .json()
                        .path("access_token")
                        .asText();
        assertThat(rest.send(rest.anonymous("/api/history?format=csv&filter=%23")
                                .header("Authorization", bearer))
                        .body())
                .hasLineCount(2)
                .contains("types/b");
        for (String other : List.of("types/a", "unknown")) {
            rest.send(rest.anonymous("/api/history?format=csv&topic=types/b&topic=" + other)
                            .header("Authorization", bearer))
                    .expect(403);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            GET  | ?filter=types/a                                    | 400 | format=csv
            GET  | ?format=xls&topic=many                             | 400 | csv, arrow, parquet
            GET  | ?format=csv&topic=many&filter=many                 | 400 | cannot both
            GET  | ?format=csv&topic=many&limit=5                     | 400 | no limit
            GET  | ?format=csv&topic=many&layout=wide&all=true        | 400 | long layout
            GET  | ?format=csv&topic=a&topic=b&field=a&field=b&field=c | 400 | one for each
            GET  | ?format=csv&topic=many&field=x                     | 404 | no field x
            GET  | ?format=csv&filter=none/%23                        | 404 | No series matches
            POST | /import?topic=t&timeZone=Mars                      | 400 | timeZone
            POST | /import?topic=t&encoding=ansi                      | 400 | encoding ansi is unknown
            POST | /import?topic=t                                    | 422 | The file is empty
            """)
    void aWrongRequestIsToldWhy(String verb, String query, int status, String detail) {
        assertThat(rest.call(verb, "/api/history" + query)
                        .expect(status)
                        .json()
                        .path("detail")
                        .asText())
                .contains(detail);
    }

    @Test
    void theCommandsImportBerlinsLongDayAndExportIt() throws Exception {
        Path file = folder.resolve("tag eins.csv");
        Files.writeString(
                file,
                IntStream.range(0, 25)
                        .mapToObj(row -> "25.10.2026 " + (row < 3 ? row : row - 1) + ":00;" + row + ",5")
                        .collect(Collectors.joining("\r\n", "Kessel 1\r\n\r\nZeit;Wärme\r\n", "")),
                ISO_8859_1);
        Output refused = hub.cli("import", file.toString(), "--topic", "berlin");
        assertThat(refused.exitCode()).isEqualTo(1);
        assertThat(refused.err()).contains("Line 3", "--encoding", "Nothing was imported.");

        Output done =
                hub.cli("import", file.toString(), "--topic=berlin", "--encoding=cp1252", "--time-zone=Europe/Berlin");
        assertThat(done.out())
                .isEqualTo(
                        "Imported 25 samples of 1 series into berlin, from 2026-10-24T22:00:00Z to 2026-10-25T22:00:00Z.\n");
        JsonNode days = rest.get("/api/history?topic=berlin&field=W%C3%A4rme&interval=P1D&zone=Europe/Berlin");
        assertThat(days.path("buckets").findValuesAsText("count")).containsExactly("25");
        assertThat(rest.get("/api/topics?filter=berlin").at("/topics/0/fields/Wärme"))
                .hasToString("{\"time\":\"2026-10-25T22:00:00Z\",\"value\":24.5,\"quality\":192,\"imported\":true}");

        Path table = folder.resolve("out.parquet");
        assertThat(hub.cli("history", "--filter", "berlin", "--layout", "wide", "--output", table.toString())
                        .err())
                .isEmpty();
        assertThat(duckDb("select sum(\"Wärme\") from '" + table + "'")).containsExactly("312.5");
        assertThat(hub.cli("history", "--topic", "berlin", "--format", "csv").out())
                .isEqualToNormalizingNewlines(csv("topic=berlin"));
    }

    @Test
    void aTableThatBreaksOffDoesNotPassForWhole() throws Exception {
        try (Hub damaged = Hub.create().start()) {
            for (int first : List.of(1_600_000_000, 1_700_000_000)) {
                byte[] rows = manyRows(first).getBytes(UTF_8);
                damaged.rest()
                        .call("POST", "/api/history/import?topic=t", "text/csv", rows)
                        .expect(200);
            }
            try (Stream<Path> files = Files.list(damaged.home().resolve("data/history"))) {
                Path later = files.filter(path -> path.toString().contains("_t1700000000"))
                        .findFirst()
                        .orElseThrow();
                Files.write(later, new byte[100]);
            }
            String route = "/api/history?topic=t&format=csv";
            assertThatThrownBy(() -> damaged.rest().call("GET", route)).isInstanceOf(UncheckedIOException.class);
            Reply remainder = damaged.rest().call("GET", route).expect(200);
            assertThat(remainder.headers().firstValue("Tagwell-Warning")).isPresent();
        }
    }
}
