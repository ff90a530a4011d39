package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Browser;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import io.tagwell.it.harness.Rest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class DemoIT {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String FILLER = "plant/line1/fillers/F-1";
    private static final String CHILLER = "sparkplug/Juice/cold-store/chiller";

    @RegisterExtension
    final Hub hub = new Hub();

    private final Rest rest = hub.rest();

    @Test
    void runsAPlantWithADayOfHistoryInAHomeOfItsOwnAndAgainAfterARestart() throws Exception {
        Output refused = hub.cli("serve", "--demo");
        assertThat(refused.err()).contains("a home of its own");

        hub.demo().launch();
        signInByLink(1);
        checkHistory();
        assertThat(rest.get("/api/broker/clients").findValuesAsText("clientId"))
                .hasSize(11)
                .contains("F-1", "cold-store");
        assertThat(rest.get("/api/model/instances").path("instances")).hasSize(12);
        checkDestinations();
        checkDeathAndReturn();

        hub.stop();
        Instant stopped = Instant.now();
        hub.launch();
        signInByLink(2);
        await().atMost(PATIENCE)
                .until(() -> timeOf(last(rest.history(FILLER, "speed"))).isAfter(stopped));
        checkDestinations();
        assertThat(rest.get("/api/rejects").path("rejects")).isEmpty();
        assertThat(hub.log()).doesNotContain("WARN", "ERROR", "/#/setup");
    }

    private void signInByLink(int start) {
        Pattern link = Pattern.compile(Pattern.quote(hub.url() + "/#/sign-in?token=") + "(\\S+)");
        List<String> tokens = await().atMost(PATIENCE)
                .until(
                        () -> link.matcher(hub.log())
                                .results()
                                .map(found -> found.group(1))
                                .toList(),
                        all -> all.size() == start);
        JsonNode session = new Browser(hub)
                .call("POST", "/api/session", "{'token':'" + last(tokens) + "'}")
                .expect(200)
                .json();
        assertThat(session.at("/user/role").asText()).isEqualTo("administrator");
    }

    private void checkHistory() {
        List<JsonNode> pressures = rest.history(FILLER, "pressure");
        assertThat(Duration.between(timeOf(pressures.get(0)), timeOf(last(pressures))))
                .isCloseTo(Duration.ofDays(1), Duration.ofMinutes(2));
        assertThat(pressures)
                .filteredOn(sample -> sample.path("value").asDouble() > 4)
                .as("the spike")
                .isNotEmpty();
        assertThat(rest.history(FILLER, "state"))
                .extracting(sample -> sample.path("value").asInt())
                .contains(0, 1, 2, 3);
        assertThat(rest.history(CHILLER, "Room temperature"))
                .hasSizeGreaterThan(2700)
                .extracting(sample -> sample.path("quality").asInt())
                .as("the gap")
                .contains(500);
    }

    private void checkDestinations() {
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(rest.get("/api/status").path("destinations"))
                        .hasSize(2)
                        .allSatisfy(destination -> {
                            assertThat(destination.path("status").asText()).isEqualTo("Running");
                            assertThat(destination.path("deliveredRows").asInt())
                                    .isPositive();
                            assertThat(destination.path("deadLetters").asInt()).isZero();
                            assertThat(destination.path("warnings")).isEmpty();
                        }));
    }

    /** Its own death comes too late to wait for, so it is cut off here. */
    private void checkDeathAndReturn() {
        Instant before = Instant.now();
        rest.call("POST", "/api/broker/clients/disconnect?clientId=cold-store").expect(204);
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(rest.history(CHILLER, "Room temperature"))
                        .filteredOn(sample -> timeOf(sample).isAfter(before))
                        .extracting(sample -> sample.path("quality").asInt())
                        .containsSubsequence(500, 192));
    }

    private static Instant timeOf(JsonNode sample) {
        return Instant.parse(sample.path("time").asText());
    }

    private static <T> T last(List<T> list) {
        return list.get(list.size() - 1);
    }
}
