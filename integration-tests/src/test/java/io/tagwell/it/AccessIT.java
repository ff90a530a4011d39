package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** API clients, their tokens and HTTPS, as an operator and a program meet them. */
class AccessIT {
    private static final String FORM = "application/x-www-form-urlencoded";

    private static Hub hub;
    private static Rest admin;

    @BeforeAll
    static void start() throws IOException {
        hub = Hub.create().start();
        admin = hub.rest();
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    @Test
    void aTokenIsGivenForAFormABasicHeaderOrJson() {
        String secret = "p+ss w%41:ö";
        create("{'id':'forms/1','secret':'" + secret + "'}");
        String form = "grant_type=client_credentials&client_id=forms%2F1&client_secret=";
        Reply granted = oauth(null, form + Rest.encode(secret)).expect(200);
        assertThat(granted.json().path("expires_in").asInt()).isEqualTo(3600);
        assertThat(granted.headers().firstValue("Cache-Control")).contains("no-store");
        oauth("forms/1:" + secret, "grant_type=client_credentials").expect(200);
        oauth("forms%2F1:" + Rest.encode(secret), "").expect(200);
        oauth(null, json("{'client_id':'forms/1','client_secret':'" + secret + "'}"))
                .expect(200);

        assertThat(oauth(null, form + "wrong").expect(401).json().path("error").asText())
                .isEqualTo("invalid_client");
        oauth("forms/1:" + granted.json().path("access_token").asText(), "").expect(401);
        assertThat(oauth("forms/1:" + secret, "grant_type=password").expect(400).body())
                .contains("unsupported_grant_type");
        assertThat(oauth(null, form + "%zz").expect(400).body()).contains("invalid_request");
        assertThat(admin.get("/api/clients/forms%2F1").has("secret")).isFalse();
        assertThat(hub.log()).doesNotContain(secret);
    }

    @Test
    void aTokenReachesOnlyItsOwnTopics() {
        String token = token(create("{'name':'line','publish':['p/in/#'],'subscribe':['p/b','p/d','p/unused']}"));
        List.of("p/a", "p/b", "p/c", "p/d", "p/e").forEach(topic -> admin.publish(topic, "1"));

        as(token, "POST", "/api/publish?topic=p/in/x").expect(204);
        as(token, "POST", "/api/publish?topic=p/b").expect(403);
        assertThat(admin.history("p/in/x", "value")).hasSize(1);
        assertThat(admin.history("p/b", "value")).hasSize(1);
        admin.call("POST", "/api/publish?topic=_errors/oven", "1").expect(403);

        JsonNode first = as(token, "GET", "/api/topics?limit=1").expect(200).json();
        JsonNode second = as(
                        token,
                        "GET",
                        "/api/topics?limit=1&after=" + first.path("next").asText())
                .json();
        assertThat(first.findValuesAsText("topic")).containsExactly("p/b");
        assertThat(second.findValuesAsText("topic")).containsExactly("p/d");
        assertThat(second.hasNonNull("next")).isFalse();

        as(token, "GET", "/api/history?topic=p/b").expect(200);
        as(token, "GET", "/api/history?topic=p/unused").expect(404);
        as(token, "GET", "/api/history?topic=p/a").expect(403);
        as(token, "GET", "/api/history?topic=p/z").expect(403);
    }

    @Test
    void everyOtherRouteIsForbiddenToAToken() {
        String token = token(create("{'name':'all','publish':['#'],'subscribe':['#']}"));
        Set<String> allowed = Set.of(
                "POST /api/publish",
                "GET /api/topics",
                "GET /api/topics/tree",
                "GET /api/topics/payload",
                "GET /api/history",
                "GET /api/health",
                "POST /api/oauth/token",
                "POST /api/session",
                "POST /api/setup");
        JsonNode paths = admin.get("/api/openapi.json").path("paths");
        assertThat(paths.has("/api/clients")).isTrue();
        paths.forEachEntry((path, verbs) -> verbs.forEachEntry((name, operation) -> {
            String verb = name.toUpperCase(Locale.ROOT);
            if (!allowed.contains(verb + " " + path)) {
                assertThat(as(token, verb, path.replaceAll("\\{.*?}", "x")).status())
                        .as("%s %s", verb, path)
                        .isEqualTo(403);
            }
        }));
    }

    @Test
    void aWithdrawalHoldsAtOnceAndAcrossAKill() {
        JsonNode kept = create("{'id':'kept','secret':'chosen','workspace':'plant-a','publish':['#']}");
        String token = token(kept);
        String narrowed = token(create("{'id':'narrowed','publish':['#']}"));
        String disabled = token(create("{'id':'disabled'}"));
        String rotated = token(create("{'id':'rotated'}"));
        String deleted = token(create("{'id':'deleted'}"));
        admin.call("PATCH", "/api/clients/narrowed", json("{'publish':[]}")).expect(200);
        admin.call("PATCH", "/api/clients/disabled", json("{'enabled':false}")).expect(200);
        JsonNode renewed =
                admin.call("POST", "/api/clients/rotated/rotate").expect(200).json();
        admin.call("DELETE", "/api/clients/deleted").expect(204);

        Runnable check = () -> {
            as(token, "POST", "/api/publish?topic=mHv1.0/plant-a/t").expect(204);
            as(token, "POST", "/api/publish?topic=mHv1.0/plant-b/t").expect(403);
            as(narrowed, "POST", "/api/publish?topic=t").expect(403);
            List.of(disabled, rotated, deleted)
                    .forEach(dead -> as(dead, "GET", "/api/topics").expect(401));
            List.of(kept, renewed)
                    .forEach(client -> as(token(client), "GET", "/api/topics").expect(200));
        };
        check.run();
        hub.kill();
        hub.start();
        check.run();
        assertThat(admin.get("/api/workspaces").findValuesAsText("id")).contains("plant-a");
        admin.call("DELETE", "/api/workspaces/plant-a").expect(409);
    }

    @Test
    void faultyRequestsNameTheirCause() {
        assertThat(admin.call("POST", "/api/clients", json("{'name':'a','workspase':'x'}"))
                        .expect(400)
                        .body())
                .contains("workspace");
        assertThat(admin.call("POST", "/api/clients", json("{'name':'a','publish':'#'}"))
                        .expect(400)
                        .body())
                .contains("list");
        admin.call("POST", "/api/clients").expect(400);
        admin.call("POST", "/api/workspaces", json("{'id':'a/b'}")).expect(400);
        admin.call("POST", "/api/workspaces", json("{'id':'w'}")).expect(201);
        assertThat(admin.call("PUT", "/api/workspaces/w", json("{'name':'West'}"))
                        .expect(200)
                        .body())
                .contains("West");
        admin.call("DELETE", "/api/workspaces/w").expect(204);
        admin.call("GET", "/api/workspaces/w").expect(404);
    }

    @Test
    void theCommandLineAddsListsAndRemoves() throws Exception {
        Output added = hub.cli("client", "add", "Press line", "--id", "press 1/a", "--publish", "press/#");
        assertThat(added.exitCode()).as(added.err()).isZero();
        oauth("press 1/a:" + added.out().replaceFirst("(?s).*secret: ", "").strip(), "")
                .expect(200);
        assertThat(hub.cli("client", "list").out()).contains("Press line", "press/#");
        assertThat(hub.cli("client", "remove", "press 1/a").exitCode()).isZero();
        Output again = hub.cli("client", "remove", "press 1/a");
        assertThat(again.exitCode()).isOne();
        assertThat(again.err()).contains("There is no client press 1/a");
    }

    @Test
    void httpsComesAndGoesWithTheSettingAndServesANewCertificateAtOnce() throws Exception {
        int port = Mosquitto.freePort();
        admin.call("GET", "/api/tls/ca.crt").expect(404);
        change("{'Tls':{'Enabled':true,'CertFile':'none.crt','KeyFile':'none.key'}}")
                .expect(400);
        change(tlsOn(port)).expect(200);
        String authority = admin.call("GET", "/api/tls/ca.crt").expect(200).body();
        HttpResponse<String> before = health(port, authority);
        assertThat(before.statusCode()).isEqualTo(200);
        String user = "{'name':'tls','password':'orange press 7'%s}";
        admin.call("POST", "/api/users", json(user.formatted(",'role':'viewer'")))
                .expect(201);
        HttpRequest.Builder signIn =
                overTls(port, "/api/session").POST(HttpRequest.BodyPublishers.ofString(json(user.formatted(""))));
        assertThat(send(signIn, authority).headers().firstValue("Set-Cookie").orElseThrow())
                .startsWith("__Host-")
                .endsWith("; Secure");

        change("{'Broker':{'PublicHost':'hub.example'}}").expect(200);
        assertThat(admin.get("/api/tls").path("names").toString()).contains("hub.example");
        assertThat(health(port, authority)
                        .sslSession()
                        .orElseThrow()
                        .getPeerCertificates()[0]
                        .toString())
                .contains("hub.example");

        change("{'Tls':{'Enabled':false}}").expect(200);
        await().untilAsserted(
                        () -> assertThatThrownBy(() -> health(port, authority)).isInstanceOf(IOException.class));
    }

    @Test
    void aHubThatCannotOpenItsHttpsPortDoesNotStart() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Hub other = Hub.create()) {
            other.settings(json(tlsOn(taken.getLocalPort()))).launch();
            assertThat(other.awaitExit()).isOne();
            assertThat(other.log()).contains("Http:TlsPort").doesNotContain("Listening on http:");
        }
    }

    private static String tlsOn(int port) {
        return "{'Tls':{'Enabled':true},'Http':{'TlsHost':'127.0.0.1','TlsPort':%d},'Broker':{'TlsHost':'127.0.0.1','TlsPort':%d}}"
                .formatted(port, Mosquitto.freePort());
    }

    private static Reply change(String settings) {
        return admin.call("PATCH", "/api/settings", json(settings));
    }

    private static HttpResponse<String> health(int port, String authority) throws Exception {
        return send(overTls(port, "/api/health"), authority);
    }

    private static HttpRequest.Builder overTls(int port, String path) {
        return HttpRequest.newBuilder(URI.create("https://127.0.0.1:" + port + path))
                .timeout(Duration.ofMinutes(1));
    }

    private static HttpResponse<String> send(HttpRequest.Builder request, String authority) throws Exception {
        KeyStore anchors = KeyStore.getInstance("PKCS12");
        anchors.load(null, null);
        anchors.setCertificateEntry(
                "hub",
                CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(authority.getBytes(UTF_8))));
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(anchors);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return HttpClient.newBuilder()
                .sslContext(context)
                .build()
                .send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static JsonNode create(String client) {
        return admin.call("POST", "/api/clients", json(client)).expect(201).json();
    }

    private static String token(JsonNode client) {
        return oauth(client.path("id").asText() + ":" + client.path("secret").asText(), "")
                .expect(200)
                .json()
                .path("access_token")
                .asText();
    }

    private static Reply oauth(String basic, String body) {
        HttpRequest.Builder request = admin.anonymous("/api/oauth/token").header("Content-Type", FORM);
        if (basic != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(basic.getBytes(UTF_8)));
        }
        return admin.send(request.POST(HttpRequest.BodyPublishers.ofString(body)));
    }

    private static Reply as(String token, String verb, String path) {
        return admin.send(admin.anonymous(path)
                .header("Authorization", "Bearer " + token)
                .method(
                        verb,
                        verb.equals("POST")
                                ? HttpRequest.BodyPublishers.ofString("1")
                                : HttpRequest.BodyPublishers.noBody()));
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
