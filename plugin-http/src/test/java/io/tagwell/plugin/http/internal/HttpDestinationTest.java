package io.tagwell.plugin.http.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tagwell.api.SetupException;
import io.tagwell.api.TlsMaterial;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DataType;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.http.internal.Webhook.Answer;
import io.tagwell.plugin.http.internal.Webhook.Request;
import io.tagwell.runtime.row.RowContent;
import io.tagwell.runtime.tls.PemTls;
import io.tagwell.testkit.RecordingDestinationContext;
import io.tagwell.testkit.Setups;
import io.tagwell.testkit.TestAuthority;
import io.tagwell.testkit.TestLane;
import io.tagwell.testkit.TestType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpDestinationTest {
    private static final String TOPICS = "'Mode': 'Topic', 'TopicFilter': '#'";

    private final HttpDestinationFactory factory = new HttpDestinationFactory();
    private final RecordingDestinationContext context = new RecordingDestinationContext();
    private Webhook server;
    private DestinationSetup setup;

    @BeforeEach
    void start() throws IOException {
        server = new Webhook();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    private static String config(String url, String own, String subscription) {
        return ("{'BaseUrl': '" + url + "', 'InitialBackoff': '0s', " + own + "'Subscriptions': {'all': {"
                        + subscription + "}}}")
                .replace('\'', '"');
    }

    private TestLane lane(String own, String subscription) {
        setup = Setups.destination(factory, config(server.url() + "/in/", own, TOPICS + subscription));
        return TestLane.of(setup);
    }

    private WriteResult write(Batch batch) throws Exception {
        try (Destination destination = factory.open(setup, context)) {
            return destination.write(batch).toCompletableFuture().get();
        }
    }

    private static RowContent row(String topic, long n) {
        return TestLane.row(topic, Map.of("n", Value.of(n)));
    }

    /** Each accepted request as its target and body, with every row cut down to its number. */
    private List<String> accepted() {
        return server.accepted.stream()
                .map(request -> request.target() + " " + request.body().replaceAll("\\{[^}]*\"n\":(\\d+)}", "<$1>"))
                .toList();
    }

    @Test
    void sendsAnArrayForEachPathAndKeepsValuesAsText() throws Exception {
        write(lane("", ", 'Path': '/[topic.1]/rows?line=[topic.2]'")
                .batch(row("a b/x&y=1", 1), row("../2", 2), row("a b/x&y=1", 3)));

        assertThat(accepted())
                .containsExactly("/in/a%20b/rows?line=x%26y%3D1 [<1>,<3>]", "/in/%252E%252E/rows?line=2 [<2>]");
        assertThat(server.accepted.get(0).headers().getFirst("Content-Type")).isEqualTo("application/json");
    }

    @Test
    void sendsRowsOneByOneOrAsLines() throws Exception {
        write(lane("", ", 'BatchMode': 'PerRow', 'Method': 'put'").batch(row("t", 1), row("t", 2)));
        write(lane("'Gzip': true, ", ", 'BodyFormat': 'JsonLines'").batch(row("t", 3), row("t", 4)));

        assertThat(accepted()).containsExactly("/in/ <1>", "/in/ <2>", "/in/ <3>\n<4>\n");
        assertThat(server.accepted).extracting(Request::method).containsExactly("PUT", "PUT", "POST");
    }

    @Test
    void sendsRawPayloadsAndDescriptionsAsTheyAre() throws Exception {
        write(lane("", ", 'PayloadFormat': 'Raw'")
                .batch(
                        RowContent.raw("t", 0, false, "17".getBytes(UTF_8)),
                        RowContent.raw("t", 0, false, new byte[0])));
        TestType pump = TestType.named("urn:demo:Pump").with("urn:demo:flow", DataType.DOUBLE);
        setup = Setups.destination(
                factory,
                config(
                        server.url(),
                        "",
                        "'Mode': 'TypeDescription', 'TypeUri': 'urn:demo:Pump', 'Path': '[type.name]'"));
        write(TestLane.of(setup, pump).batch(pump.description(1)));

        assertThat(accepted().subList(0, 2)).containsExactly("/in/ 17", "/in/ ");
        assertThat(accepted().get(2)).startsWith("/Pump {").contains("urn:demo:Pump");
    }

    @Test
    void splitsWhatIsTooLargeAndRejectsOnlyARowThatIsSoAlone() throws Exception {
        server.answers = request -> Answer.of(request.body().length() > 300 ? 413 : 204);
        RowContent huge = TestLane.row("t", Map.of("text", Value.of("x".repeat(400))));
        WriteResult result =
                write(lane("", "").batch(row("t", 1), row("t", 2), huge, row("t", 3), row("t", 4), row("t", 5)));

        assertThat(result.rejections()).extracting(Rejection::row).containsExactly(2);
        assertThat(String.join("", accepted()).replaceAll("\\D", "")).isEqualTo("12345");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 403, 404, 405, 307})
    void holdsTheCursorWithoutRepeatingWhatLandedAndFollowsNoRedirect(int status) throws Exception {
        server.answers = request -> request.target().endsWith("b")
                ? new Answer(status, "no", Map.of("Location", "/elsewhere?key=k"))
                : Answer.of(204);
        Batch batch = lane("'BearerToken': 'secret', ", ", 'Path': '[topic.1]'").batch(row("a", 1), row("b", 2));

        assertThatThrownBy(() -> write(batch))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("answered " + status)
                .hasMessageNotContaining("key=");
        server.answers = request -> Answer.of(204);
        write(batch);
        assertThat(server.requests).extracting(Request::target).containsExactly("/in/a", "/in/b", "/in/b");
    }

    @Test
    void showsAFaultAfterMaxAttemptsAndHonoursRetryAfterAcrossOpenings() throws Exception {
        server.answers = request ->
                server.requests.size() == 1 ? Answer.of(500) : new Answer(429, "", Map.of("Retry-After", "1"));
        Batch batch = lane("'MaxAttempts': 2, ", "").batch(row("t", 1));
        assertThatThrownBy(() -> write(batch))
                .isInstanceOf(UnavailableException.class)
                .hasMessageContaining("429");

        server.answers = request -> Answer.of(204);
        write(batch);
        assertThat(server.requests).hasSize(3);
        assertThat(server.requests.get(2).nanos() - server.requests.get(1).nanos())
                .isGreaterThanOrEqualTo(1_000_000_000);
    }

    @Test
    void requestsShareAConnection() throws Exception {
        server.answers = request -> server.requests.size() == 1 ? Answer.of(204) : new Answer(200, "ok", Map.of());
        write(lane("", ", 'BatchMode': 'PerRow'").batch(row("t", 1), row("t", 2), row("t", 3)));

        assertThat(server.requests.stream().map(Request::clientPort).distinct()).hasSize(1);
    }

    @Test
    void anEndlessReplyIsCutShort() throws Exception {
        server.answers = request -> new Answer(200, "x".repeat(8 << 20), Map.of());

        assertThat(write(lane("", ", 'BatchMode': 'PerRow'").batch(row("t", 1), row("t", 2)))
                        .rejections())
                .isEmpty();
        assertThat(server.requests).hasSize(2);
    }

    @Test
    void signsInWithBasicAndAddsHeaders() throws Exception {
        write(lane(
                        "'Username': 'hub', 'Password': 'pä:ss', 'Headers': {'X-Site': 'one', 'X-Key': 'k'}, ",
                        ", 'Headers': {'x-site': 'two'}")
                .batch(row("t", 1)));

        assertThat(server.accepted.get(0).headers())
                .containsEntry("Authorization", List.of("Basic aHViOnDDpDpzcw=="))
                .containsEntry("X-site", List.of("two"))
                .containsEntry("X-key", List.of("k"));
    }

    @Test
    void keepsAnOAuthTokenUntilItIsRefused() throws Exception {
        try (Webhook issuer = new Webhook()) {
            issuer.answers = request -> new Answer(
                    200,
                    "{\"x\":{\"a\":1},\"access_token\":\"t" + issuer.requests.size() + "\",\"expires_in\":3600}",
                    Map.of());
            server.answers = request -> Answer.of(
                    request.body().contains("\"n\":3")
                                    && request.headers()
                                            .getFirst("Authorization")
                                            .endsWith("t1")
                            ? 401
                            : 204);
            String oauth = "'TokenUrl': '" + issuer.url()
                    + "', 'ClientId': 'a b', 'ClientSecret': 's&t', 'Scope': 'x/.default', 'ClientAuthentication': 'Body', ";
            write(lane(oauth, ", 'BatchMode': 'PerRow'").batch(row("t", 1), row("t", 2), row("t", 3)));

            assertThat(server.accepted)
                    .extracting(request -> request.headers().getFirst("Authorization"))
                    .containsExactly("Bearer t1", "Bearer t1", "Bearer t2");
            assertThat(issuer.requests.get(0).body())
                    .isEqualTo("grant_type=client_credentials&scope=x%2F.default&client_id=a+b&client_secret=s%26t");
            issuer.answers = request -> new Answer(400, "{\"error\":\"invalid_client\"}", Map.of());
            assertThatThrownBy(() -> factory.check(setup, context))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("invalid_client");
        }
    }

    @Test
    void verifiesTheServersCertificateAndNameUnlessToldNotTo() throws Exception {
        TestAuthority authority = new TestAuthority();
        String trusted = "'CaCertificate': '" + authority.certificate().replace("\n", "\\n") + "', ";
        try (Webhook right = secure(authority.issue("127.0.0.1"));
                Webhook misnamed = secure(authority.issue("other.example"))) {
            assertThatThrownBy(() -> check(right, ""))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("CaCertificate");
            assertThatThrownBy(() -> check(misnamed, trusted)).isInstanceOf(SetupException.class);
            check(right, trusted);
            check(misnamed, "'IgnoreSslErrors': true, ");

            assertThat(right.requests).hasSize(1);
            assertThat(misnamed.requests).hasSize(1);
            assertThat(Setups.problems(factory, config(right.url(), "'IgnoreSslErrors': true, ", TOPICS))
                            .warnings())
                    .hasSize(1);
        }
    }

    @Test
    void credentialsThatWouldLeaveTheMachineUnencryptedAreWarnedOf() {
        String oauth = "'TokenUrl': '%s/token', 'ClientId': 'c', 'ClientSecret': 's', ";
        assertThat(warnedKeys("https://a.example", oauth.formatted("http://127.0.0.1.example")))
                .containsExactly("TokenUrl");
        assertThat(warnedKeys("http://a.example", oauth.formatted("https://b.example")))
                .containsExactly("BaseUrl");
        assertThat(warnedKeys("http://a.example", "'Headers': {'X-Api-Key': 'k'}, "))
                .containsExactly("BaseUrl");
        assertThat(warnedKeys("http://a.example", "'Headers': {'X-Site': 'k'}, "))
                .isEmpty();
        assertThat(warnedKeys("http://LocalHost:8086", oauth.formatted("http://[::1]:1")))
                .isEmpty();
    }

    private List<String> warnedKeys(String url, String keys) {
        return Setups.problems(factory, config(url, keys, TOPICS)).warnings().stream()
                .map(each -> each.path())
                .toList();
    }

    private static Webhook secure(TestAuthority.Issued issued) throws Exception {
        return new Webhook(PemTls.client(new TlsMaterial(null, issued.certificate(), issued.key(), null)));
    }

    private void check(Webhook target, String own) throws Exception {
        factory.check(Setups.destination(factory, config(target.url(), own, TOPICS)), context);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            example.com          |                                        |                                      | starts with http
            http://u:p@host      |                                        |                                      | not in the URL
            http://host          | 'Username': 'u', 'BearerToken': 't',   |                                      | only one of
            http://host          | 'ClientId': 'c',                       |                                      | Required for OAuth
            http://host          | 'Headers': {'X': 'a\\r\\nY: b'},       |                                      | one line
            http://host          | 'CaCertificate': 'ca.pem',             |                                      | in the clear
            http://host          |                                        | , 'Path': 'a b'                      | %20
            http://h?precision=h |                                        | , 'BodyFormat': 'InfluxLineProtocol' | a second or finer
            """)
    void namesWhatIsWrong(String url, String own, String subscription, String message) {
        String config = config(url, Objects.toString(own, ""), TOPICS + Objects.toString(subscription, ""));

        assertThat(Setups.problems(factory, config).errorText()).contains(message);
    }
}
