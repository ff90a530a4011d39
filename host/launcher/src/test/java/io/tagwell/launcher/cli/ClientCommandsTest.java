package io.tagwell.launcher.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientCommandsTest {
    private static final String FIRST_PAGE = """
            {"samples":[{"time":"T1","value":18446744073709551615,"quality":192}],"next":"T2"}""";
    private static final String LAST_PAGE = """
            {"samples":[{"time":"T2","value":"a\\u001b[2J\\u009b\\nb","quality":64}],"next":null}""";

    private record Reply(int status, String body) {}

    private final Queue<Reply> replies = new ConcurrentLinkedQueue<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    @TempDir
    private Path home;

    private HttpServer server;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI().toString());
            boolean known = "Bearer s3cret".equals(exchange.getRequestHeaders().getFirst("Authorization"));
            Reply reply = known ? replies.remove() : new Reply(401, "{}");
            exchange.sendResponseHeaders(reply.status(), 0);
            exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        Files.writeString(Files.createDirectory(home.resolve("config")).resolve("admin.token"), "\uFEFFs3cret\r\n");
        Files.writeString(
                Files.createDirectory(home.resolve("data")).resolve("http.url"),
                "http://127.0.0.1:" + server.getAddress().getPort() + "/\n");
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void historyFollowsNextAndEscapesWhatDevicesSent() {
        answer(FIRST_PAGE, LAST_PAGE);
        assertThat(run("history", "--topic", "@a b/#&c", "--to", "09:00+01:00", "--all"))
                .isZero();
        assertThat(out.toString().lines())
                .containsExactly("T1\t18446744073709551615\t192", "T2\t\"a\\u001B[2J\\u009b\\nb\"\t64");
        assertThat(requests.get(1))
                .isEqualTo(
                        "/api/history?topic=%40a+b%2F%23%26c&field=value&limit=10000&from=T2&to=09%3A00%2B01%3A00&all=true");
    }

    @Test
    void historyAsJsonIsOneDocumentWithTheSameValues() throws IOException {
        answer(FIRST_PAGE, LAST_PAGE);
        assertThat(run("history", "--topic", "t", "--json")).isZero();
        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(out.toString()).path("samples"))
                .containsExactly(
                        json.readTree(FIRST_PAGE).at("/samples/0"),
                        json.readTree(LAST_PAGE).at("/samples/0"));
    }

    @Test
    void listsAsJsonAreTheHubsReplies() {
        String users = "{\"users\":[{\"name\":\"ann\",\"role\":\"viewer\"}]}";
        String clients = "{\"clients\":[{\"id\":\"plc\"}]}";
        answer(users, clients);
        assertThat(run("user", "list", "--json")).isZero();
        assertThat(run("client", "list", "--json")).isZero();
        assertThat(out.toString().lines()).containsExactly(users, clients);
    }

    @Test
    void historyStopsAtItsLimitAndSaysWhereToGoOn() {
        answer(FIRST_PAGE);
        assertThat(run("history", "--topic", "t", "--limit", "1", "--json")).isZero();
        assertThat(requests).singleElement().asString().endsWith("limit=1");
        assertThat(out.toString()).endsWith("\"next\":\"T2\"}\n");
    }

    @Test
    void historyGivesUpOnPagesThatDoNotAdvance() {
        answer(FIRST_PAGE, FIRST_PAGE);
        assertFails("do not get past T2", "history", "--topic", "t");
    }

    @Test
    void statusShowsEachRecordOnOneLine() {
        answer("""
                {"host":{"name":"line 1"},"broker":null,"historian":{"sealedFiles":3},"sources":[],
                 "destinations":[{"id":"brg_1","name":"cloud","status":"ConnectionFault","backlog":12,
                                  "deadLetters":0,"lastDelivery":null,"error":"refused\\n\\u001b[0m"}]}""");
        assertThat(run("status")).isZero();
        assertThat(out.toString()).isEqualTo("""
                Host
                  Name  line 1
                Historian
                  Sealed files  3
                Sources
                  none
                Destinations
                  Id     Name   Status           Backlog  Dead letters  Last delivery  Error
                  brg_1  cloud  ConnectionFault  12       0             -              refused\\n\\u001b[0m
                """);
    }

    @Test
    void statusIndentsWhatIsNestedAndGivesSizesAndTimesTheirUnits() {
        answer("""
                {"host":{"name":"line 1","obstacle":null,"warnings":["one\\u001b","two"],
                         "disk":{"freeBytes":5368709120,"journalBytes":12,"secondsUntilReserve":93600}},
                 "broker":{"listeners":[{"scheme":"mqtt","port":1883,"encrypted":false}],"clients":0,
                           "counters":{"connects":3,"connectRefused":{"throttled":0,"maxClients":2},
                                       "notRetained":{"limit":0}}},
                 "sources":[{"id":"src_1","name":"plc","status":"Running","warnings":["slow"]}],"destinations":[],
                 "decoders":[{"format":"sparkplug","status":"Running","backlog":0,"counters":{"births":1}}]}""");

        assertThat(run("status")).isZero();
        assertThat(out.toString()).isEqualTo("""
                Host
                  Name  line 1
                  Warnings
                    one\\u001b
                    two
                  Disk
                    Free size           5.0 GiB
                    Journal size        12 B
                    Time until reserve  1 d 2 h
                Broker
                  Clients  0
                  Listeners
                    Scheme  Port  Encrypted
                    mqtt    1883  no
                  Counters
                    Connects  3
                    Connect refused
                      Max clients  2
                Sources
                  Id     Name  Status   Error
                  src_1  plc   Running  -
                Destinations
                  none
                Decoders
                  Format     Status   Backlog  Error
                  sparkplug  Running  0        -
                Warnings
                  src_1: slow
                """);
    }

    @Test
    void problemDocumentBecomesOneLine() {
        replies.add(new Reply(404, "{\"detail\":\"There is no series t\\nx.\"}"));
        assertFails("tagwell: There is no series t\\nx.", "history", "--topic", "t");
    }

    @Test
    void wrongTokenIsNamedButNotShown() throws IOException {
        Files.writeString(home.resolve("config/admin.token"), "stale");
        assertFails("refused the token", "status");
        assertThat(err.toString()).doesNotContain("stale");
    }

    @Test
    void otherServerOnThePortIsToldFromAHub() {
        answer("<html>");
        assertFails("did not answer as a running hub does", "status");
    }

    @Test
    void hubThatWasKilledGivesOneLine() {
        server.stop(0);
        assertFails("No hub is running at http://127.0.0.1:", "status");
    }

    @Test
    void hubThatWasStoppedGivesOneLine() throws IOException {
        Files.delete(home.resolve("data/http.url"));
        assertFails("No hub is running on " + home, "status");
    }

    @Test
    void outputThatCannotBeWrittenIsAFailure() {
        answer("{\"users\":[]}");
        PrintWriter closed = new PrintWriter(out);
        closed.close();
        assertThat(Main.run(closed, new PrintWriter(err), "user", "list", "--json", "--home", home.toString()))
                .isOne();
        assertThat(err.toString()).contains("could not be written");
    }

    @Test
    void aChoiceMayHaveAnyLetterCase() {
        assertThat(Main.run(
                        new PrintWriter(out),
                        new PrintWriter(err),
                        "plugin",
                        "new",
                        "p",
                        "--kind",
                        "Source",
                        "--type",
                        "?"))
                .isEqualTo(2);
        assertThat(err.toString()).startsWith("--type must be");
    }

    private void answer(String... bodies) {
        Stream.of(bodies).forEach(body -> replies.add(new Reply(200, body)));
    }

    private void assertFails(String message, String... args) {
        assertThat(run(args)).isOne();
        assertThat(err.toString().lines()).singleElement().asString().contains(message);
    }

    private int run(String... args) {
        String[] all = Stream.concat(Stream.of(args), Stream.of("--home", home.toString()))
                .toArray(String[]::new);
        return Main.run(new PrintWriter(out), new PrintWriter(err), all);
    }
}
