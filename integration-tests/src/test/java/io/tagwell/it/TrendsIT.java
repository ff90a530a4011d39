package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Rest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Trends, retention and deleted topics, on one hub. Each test keeps to topics of its own. */
class TrendsIT {
    private static Hub hub;
    private static Rest rest;

    @BeforeAll
    static void start() throws IOException {
        hub = Hub.create().start();
        rest = hub.rest();
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    /** The values count up from 0. */
    private static void publishHourly(String topic, String from, int hours) {
        rest.publish(
                topic,
                IntStream.range(0, hours)
                        .mapToObj(hour -> "{\"ts\":\"" + Instant.parse(from).plus(Duration.ofHours(hour))
                                + "\",\"value\":" + hour + "}")
                        .collect(Collectors.joining(",", "[", "]")));
    }

    private static List<String> all(JsonNode list, String key) {
        return list.valueStream().map(each -> each.path(key).asText()).toList();
    }

    @Test
    void berlinsLongDayHasTwentyFiveHours() {
        publishHourly("berlin", "2025-10-24T22:00:00Z", 73);
        JsonNode days = rest.get("/api/history?topic=berlin&interval=P1D&zone=Europe/Berlin")
                .path("buckets");
        assertThat(all(days, "count")).containsExactly("24", "25", "24");
        assertThat(days.get(1).toString()).isEqualTo("""
                {"time":"2025-10-25T22:00:00Z","count":25,"min":24,"max":48,"mean":36.0,"first":24,"last":48,"timeWeightedMean":36.0}""");
    }

    @Test
    void fillsAndCharts() {
        publishHourly("filled", "2025-01-01T00:00:00Z", 2);
        assertThat(all(
                        rest.get("/api/history?topic=filled&interval=30m&fill=previous&to=2025-01-01T02:00:00Z")
                                .path("buckets"),
                        "last"))
                .containsExactly("0", "0", "1", "1");
        assertThat(all(rest.get("/api/history/chart?topic=filled").path("points"), "value"))
                .containsExactly("0", "1");
        for (String wrong : List.of("interval=60", "interval=1h&zone=Mars", "fill=previous", "interval=1h&all=true")) {
            rest.call("GET", "/api/history?topic=filled&" + wrong).expect(400);
        }
    }

    @Test
    void statesStartWithTheOneThatHeldAndMergeWithinAColumn() {
        Instant start = Instant.parse("2025-01-01T00:00:00Z");
        String[] phases = {
            "-90000 Idle", "10 Idle", "20 Fill", "21 Heat", "22 Mix", "23 Drain", "50 Drain", "70 " + "x".repeat(300)
        };
        for (String phase : phases) {
            String[] parts = phase.split(" ");
            rest.publish(
                    "phases",
                    "{\"time\": \"%s\", \"value\": \"%s\"}"
                            .formatted(start.plusSeconds(Long.parseLong(parts[0])), parts[1]));
        }
        JsonNode runs = rest.get(
                        "/api/history/states?topic=phases&width=6&from=" + start + "&to=" + start.plusSeconds(90))
                .path("runs");
        assertThat(all(runs, "value")).containsExactly("Idle", "Fill", "Drain", "x".repeat(100) + "…");
        assertThat(all(runs, "mixed")).containsExactly("", "true", "", "");
        assertThat(all(runs, "time"))
                .startsWith("2025-01-01T00:00:00Z", "2025-01-01T00:00:20Z", "2025-01-01T00:00:23Z");
    }

    @Test
    void aShorterRetentionIsShownAndConfirmedAndTheTrendOutlivesIt() {
        publishHourly("old/oven", "2025-01-01T00:00:00Z", 48);
        String trend = "/api/history?topic=old/oven&interval=P1D";
        JsonNode before = rest.get(trend);
        String change = "{\"Historian\":{\"Retention\":[{\"Branch\":\"old\",\"Keep\":\"30d\"}]}}";
        assertThat(rest.call("POST", "/api/settings/preview", change)
                        .expect(200)
                        .json()
                        .path("largest")
                        .toString())
                .isEqualTo("""
                        [{"topic":"old/oven","samples":48,"from":"2025-01-01T00:00:00Z","to":"2025-01-02T23:00:00Z"}]""");
        assertThat(rest.call("PATCH", "/api/settings", change)
                        .expect(409)
                        .json()
                        .path("detail")
                        .asText())
                .contains("48", "confirm=true");
        assertThat(rest.get("/api/settings").at("/Historian/Retention")).isEmpty();

        rest.call("PATCH", "/api/settings?confirm=true", change).expect(200);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> rest.history("old/oven", "value").isEmpty());
        assertThat(rest.get(trend)).isEqualTo(before);
    }

    @Test
    void aDeletedTopicIsHiddenUntilItIsRestored() {
        publishHourly("retired", "2025-01-01T00:00:00Z", 3);
        rest.call("DELETE", "/api/topics?topic=retired").expect(204);
        assertThat(rest.get("/api/topics?filter=retired").path("topics")).isEmpty();
        rest.call("GET", "/api/history?topic=retired").expect(404);
        assertThat(all(rest.get("/api/topics/deleted").path("topics"), "topic")).containsExactly("retired");

        rest.call("POST", "/api/topics/restore?topic=retired").expect(204);
        assertThat(rest.history("retired", "value")).hasSize(3);
        rest.call("POST", "/api/topics/restore?topic=unknown").expect(404);
    }
}
