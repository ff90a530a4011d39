package io.tagwell.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Browser;
import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Events;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Reply;
import io.tagwell.it.harness.Rest;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users, their sessions and their roles, on one hub that is set up by its printed link. */
class UsersIT {
    private static final String PASSWORD = "orange press 7";

    private static Hub hub;
    private static Rest admin;
    private static Browser owner;
    private static Browser engineer;
    private static Reply beforeSetup;
    private static Reply setup;
    private static String setupToken;

    @BeforeAll
    static void setUp() throws IOException {
        hub = Hub.create().start();
        admin = hub.rest();
        hub.awaitLog("/#/setup?token=");
        Matcher link = Pattern.compile(Pattern.quote(hub.url() + "/#/setup?token=") + "(\\w+)")
                .matcher(hub.log());
        assertThat(link.find()).isTrue();
        setupToken = link.group(1);
        owner = new Browser(hub);
        beforeSetup = owner.call("GET", "/api/session");
        owner.call("POST", "/api/setup", setupBody("wrong")).expect(401);
        setup = owner.call("POST", "/api/setup", setupBody(setupToken)).expect(200);
        engineer = user("erin", "engineer");
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    @Test
    void thePrintedLinkMakesOneAdministratorAndStaysOutOfTheLogFile() throws IOException {
        assertThat(beforeSetup.expect(401).json().path("setup")).hasToString("true");
        assertThat(setup.json().path("user"))
                .isEqualTo(json("{'name':'Olga','role':'administrator','workspace':null}"));
        assertThat(setup.headers().firstValue("Set-Cookie").orElseThrow())
                .contains("; HttpOnly", "; SameSite=Strict")
                .doesNotContain("Secure");
        assertThat(owner.call("GET", "/api/session").expect(200).json()).isEqualTo(setup.json());

        Browser stranger = new Browser(hub);
        assertThat(stranger.call("GET", "/api/session").expect(401).json().path("setup"))
                .hasToString("false");
        stranger.call("POST", "/api/setup", setupBody(setupToken)).expect(409);
        assertThat(Files.readString(hub.home().resolve("logs/tagwell.log")))
                .contains("Olga signed in")
                .doesNotContain(setupToken, PASSWORD);
        owner.call("DELETE", "/api/users/olga").expect(409);
    }

    @Test
    void aUserSignsInChangesTheirPasswordAndSignsOut() {
        Browser other = user("sam", "viewer");
        Browser sam = new Browser(hub);
        assertThat(signIn(sam, "sam", "not his password").expect(401).body())
                .isEqualTo(signIn(sam, "nobody", PASSWORD).body());
        signIn(sam, " SAM ", PASSWORD).expect(200);
        assertThat(admin.get("/api/users/sam").path("lastSignIn").asText()).endsWith("Z");

        sam.call("POST", "/api/session/password", "{'current':'" + PASSWORD + "','password':'apple press 8'}")
                .expect(200);
        other.call("GET", "/api/session").expect(401);
        sam.call("GET", "/api/status").expect(200);

        assertThat(sam.call("DELETE", "/api/session")
                        .expect(204)
                        .headers()
                        .firstValue("Set-Cookie")
                        .orElseThrow())
                .contains("Max-Age=0");
        sam.call("GET", "/api/session").expect(401);
    }

    @Test
    void aChangeByCookieNeedsTheCsrfTokenAndASignInMustComeFromTheHubsOwnPage() {
        HttpRequest.Builder publish = owner.request("/api/publish?topic=csrf").POST(BodyPublishers.ofString("1"));
        admin.send(publish).expect(403);
        admin.send(publish.header("X-CSRF-Token", "wrong")).expect(403);
        assertThat(admin.history("csrf", "value")).isEmpty();

        HttpRequest.Builder signIn = admin.anonymous("/api/session").POST(BodyPublishers.ofString("{\"token\":\"x\"}"));
        admin.send(signIn.copy().header("Sec-Fetch-Site", "same-site")).expect(403);
        admin.send(signIn.copy().header("Origin", "http://elsewhere.example")).expect(403);
        admin.send(signIn.copy().header("Origin", hub.url())).expect(401);
        admin.send(signIn.POST(BodyPublishers.ofString(" ".repeat(20_000)))).expect(413);
    }

    @Test
    void everyRouteRefusesLesserRolesAndWhomItCannotConfine() {
        String viewer = token("{'name':'sweep viewer','role':'viewer'}");
        String confined = token("{'name':'sweep confined','role':'engineer','workspace':'sweep'}");
        JsonNode paths = admin.get("/api/openapi.json").path("paths");
        assertThat(paths.at("/~1api~1users/post/x-role").asText()).isEqualTo("administrator");
        paths.forEachEntry((template, verbs) -> verbs.forEachEntry((name, operation) -> {
            String verb = name.toUpperCase(Locale.ROOT);
            String path = template.replaceAll("\\{.*?}", "x");
            String role = operation.path("x-role").asText();
            if (role.equals("administrator")) {
                assertThat(engineer.call(verb, path).status())
                        .as("%s %s", verb, path)
                        .isEqualTo(403);
            }
            if (List.of("administrator", "engineer").contains(role)) {
                assertThat(as(viewer, verb, path).status())
                        .as("%s %s", verb, path)
                        .isEqualTo(403);
            }
            if (!role.isEmpty() && !operation.path("x-confined").asBoolean()) {
                assertThat(as(confined, verb, path).status())
                        .as("%s %s", verb, path)
                        .isEqualTo(403);
            }
        }));
        engineer.call("HEAD", "/api/users").expect(403);
        as(viewer, "DELETE", "/api/instances/x").expect(403);
        engineer.call("POST", "/api/publish?topic=spBv1.0/g/NCMD/n", "1").expect(403);
    }

    @Test
    void aTokenScrapesUntilItIsDeleted() {
        JsonNode made = owner.call("POST", "/api/tokens", "{'name':'prometheus','role':'Viewer'}")
                .expect(201)
                .json();
        String token = made.path("token").asText();
        assertThat(as(token, "GET", "/metrics").expect(200).body()).contains("tagwell_");
        assertThat(admin.get("/api/tokens").toString()).contains("prometheus").doesNotContain(token);
        owner.call("DELETE", "/api/tokens/" + made.path("id").asText()).expect(204);
        as(token, "GET", "/metrics").expect(401);
    }

    @Test
    void oneWhoIsConfinedSeesAndTouchesNothingOutsideTheWorkspace() {
        String token = token("{'name':'plant a','role':'engineer','workspace':'a'}");
        admin.publish("mHv1.0/ab/t", "1");
        admin.publish("mHv1.0/ab/gone", "1");
        admin.call("DELETE", "/api/topics?topic=mHv1.0/ab/gone").expect(204);
        as(token, "POST", "/api/publish?topic=mHv1.0/a/t", "2").expect(204);

        assertThat(as(token, "GET", "/api/topics").json().findValuesAsText("topic"))
                .containsExactly("mHv1.0/a/t");
        as(token, "GET", "/api/history/chart?topic=mHv1.0/a/t").expect(200);
        for (String route : List.of(
                "POST /api/publish",
                "GET /api/history",
                "GET /api/history/chart",
                "GET /api/topics/payload",
                "GET /api/live",
                "DELETE /api/topics",
                "POST /api/topics/restore")) {
            String[] parts = route.split(" ", -1);
            for (String topic : List.of("mHv1.0/ab/t", "mHv1.0/ab/gone", "never/seen")) {
                as(token, parts[0], parts[1] + "?topic=" + topic).expect(403);
            }
        }
        as(token, "DELETE", "/api/topics?topic=mHv1.0/a/t").expect(204);
        assertThat(as(token, "GET", "/api/topics/deleted").json().findValuesAsText("topic"))
                .containsExactly("mHv1.0/a/t");
    }

    @Test
    void aStreamKeepsToTheWorkspaceAndEndsWithItsToken() throws IOException {
        JsonNode made = owner.call("POST", "/api/tokens", "{'name':'wall','role':'viewer','workspace':'wall'}")
                .expect(201)
                .json();
        String token = made.path("token").asText();
        admin.publish("mHv1.0/wall/t", "1");
        admin.publish("mHv1.0/wall2/t", "1");
        as(token, "GET", "/api/live?status=true").expect(403);
        as(token, "GET", "/api/live?instancesOf=urn:x:Wall").expect(403);
        assertThat(as(token, "GET", "/api/topics/tree?branch=mHv1.0")
                        .expect(200)
                        .body())
                .contains("wall")
                .doesNotContain("wall2");
        try (Events stream = new Events(hub, "/api/live?filter=%23", token)) {
            assertThat(stream.next("values").findValuesAsText("topic")).containsExactly("mHv1.0/wall/t");
            owner.call("DELETE", "/api/tokens/" + made.path("id").asText()).expect(204);
            assertThat(stream.next()).isNull();
        }
    }

    @Test
    void aSessionOutlivesAKillAndNoSecondSetupLinkIsPrinted() {
        hub.kill();
        hub.start();
        engineer.call("POST", "/api/publish?topic=again", "1").expect(204);
        assertThat(hub.log()).containsOnlyOnce("/#/setup?token=");
    }

    @Test
    void anEngineerEditsADestinationButNotWhatNamesAFile() {
        String record = "{'type':'H2','enabled':false,'config':{'ConnectionString':'%s',"
                + "'Subscriptions':{'all':{'TopicFilter':'h2/#','Table':'%s'}}}}";
        String mine = record.formatted("jdbc:h2:./databases/mine", "t");
        for (String path : List.of("", "/check", "/preview")) {
            assertThat(engineer.call("POST", "/api/destinations" + path, mine)
                            .expect(403)
                            .json()
                            .at("/errors/0/path")
                            .asText())
                    .isEqualTo("config:ConnectionString");
        }
        JsonNode made =
                owner.call("POST", "/api/destinations", mine).expect(201).json();
        String path = "/api/destinations/" + made.path("id").asText();
        engineer.call(
                        "PUT",
                        path,
                        record.formatted(made.at("/config/ConnectionString").asText(), "other"))
                .expect(200);
        assertThat(lastAudit())
                .isEqualTo("erin: The destination " + made.path("id").asText() + " was changed");
        engineer.call("POST", path + "/check").expect(200);
        engineer.call("POST", "/api/brokers/check", "{'Host':'127.0.0.1','CaCertificate':'ca.pem'}")
                .expect(403);

        assertThat(engineer.call("GET", "/api/types").json().findParents("administratorOnly").stream()
                        .filter(setting -> setting.path("administratorOnly").asBoolean())
                        .map(setting -> setting.path("key").asText())
                        .distinct())
                .contains(
                        "CaCertificate",
                        "ClientCertificate",
                        "ClientKey",
                        "ConnectionString",
                        "PrivateKey",
                        "ProducerProperties");
    }

    @Test
    void eachChangeIsAuditedUnderItsMakersName() {
        engineer.call("POST", "/api/historian/seal").expect(204);
        assertThat(lastAudit()).isEqualTo("erin called POST /api/historian/seal");
        engineer.call("POST", "/api/publish?topic=audited", "1").expect(204);
        assertThat(lastAudit()).isEqualTo("erin published a message");
        owner.call("POST", "/api/workspaces", "{'id':'audited'}").expect(201);
        admin.publish("audited", "2");
        engineer.call("POST", "/api/workspaces", "{'id':'refused'}").expect(403);
        assertThat(lastAudit()).isEqualTo("Olga: The workspace was made");
    }

    @Test
    void theOwnerOfTheHomeAddsAUserAndRecoversTheirPassword(@TempDir Path folder) throws Exception {
        assertThat(userCommand(folder, PASSWORD, "add", "Jo Ann", "--role", "viewer")
                        .exitCode())
                .isZero();
        admin.call("PATCH", "/api/users/Jo%20Ann", "{\"enabled\":false}").expect(200);
        assertThat(userCommand(folder, "crème brûlée", "password", "jo ann").exitCode())
                .isZero();
        signIn(new Browser(hub), "Jo Ann", "crème brûlée").expect(200);
        assertThat(hub.cli("user", "link", "Jo Ann").out()).startsWith(hub.url() + "/#/sign-in?token=");
    }

    private static Output userCommand(Path folder, String password, String... args) throws Exception {
        ProcessBuilder command = Distribution.command(Distribution.SCRIPT, Map.of(), "user");
        command.command(new ArrayList<>(command.command()));
        command.command().addAll(List.of(args));
        command.command().addAll(List.of("--home", hub.home().toString()));
        return Output.of(command.redirectInput(
                Files.writeString(folder.resolve("in"), password + "\n", UTF_8).toFile()));
    }

    private static String setupBody(String token) {
        return "{'token':'%s','name':'Olga','password':'%s'}".formatted(token, PASSWORD);
    }

    private static Browser user(String name, String role) {
        owner.call("POST", "/api/users", "{'name':'%s','role':'%s','password':'%s'}".formatted(name, role, PASSWORD))
                .expect(201);
        return Browser.of(hub, name);
    }

    private static Reply signIn(Browser browser, String name, String password) {
        return browser.call("POST", "/api/session", "{'name':'%s','password':'%s'}".formatted(name, password));
    }

    private static String token(String request) {
        return owner.call("POST", "/api/tokens", request)
                .expect(201)
                .json()
                .path("token")
                .asText();
    }

    private static Reply as(String token, String verb, String path) {
        return as(token, verb, path, "");
    }

    private static Reply as(String token, String verb, String path, String body) {
        return admin.send(admin.anonymous(path)
                .header("Authorization", "Bearer " + token)
                .method(verb, BodyPublishers.ofString(body)));
    }

    private static String lastAudit() {
        return admin.get("/api/events?kind=audit&limit=1")
                .at("/events/0/message")
                .asText();
    }

    private static JsonNode json(String text) {
        return Json.parse(text.replace('\'', '"'));
    }
}
