package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The shipped alert rules and dashboard, against what a hub with one of everything gives Prometheus. */
class MonitoringIT {
    private static final Pattern METRIC = Pattern.compile("\\b((?:tagwell|jvm|process)_\\w+)(?:\\{([^}]*)})?");

    /** Prometheus adds these itself. */
    private static final List<String> TARGET_LABELS = List.of("instance", "job");

    private static Hub hub;
    private static List<String> scraped;

    @BeforeAll
    static void scrape() throws IOException {
        hub = Hub.create();
        hub.settings("""
                {"Tls": {"Enabled": true}, "Ingest": {"Decoders": [{"TopicFilter": "raw/#", "Format": "absent"}]},
                 "Http": {"TlsHost": "127.0.0.1", "TlsPort": %d}, "Broker": {"TlsHost": "127.0.0.1", "TlsPort": %d}}
                """.formatted(Mosquitto.freePort(), Mosquitto.freePort()));
        hub.bridge("""
                {"sources": {"src_on": {"name": "on", "type": "MQTT", "enabled": true, "config":
                   {"Host": "127.0.0.1", "Port": %d, "Subscriptions": [{"TopicFilter": "plant/#"}]}}},
                 "bridges": {"brg_off": {"name": "off", "type": "MQTT", "enabled": false, "config":
                   {"Broker": "built-in", "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#", "Topic": "out"}}}}}}
                """.formatted(hub.brokerPort()));
        // The broker turns the source away, since it has no credentials.
        hub.start().awaitStatus("src_on", "ConfigurationError");
        scraped = hub.rest()
                .call("GET", "/metrics")
                .expect(200)
                .body()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .toList();
    }

    @AfterAll
    static void stop() throws IOException {
        hub.close();
    }

    @Test
    void theAlertsUseMetricsAndLabelsThatExist() throws IOException {
        List<String> rules = List.of(shipped("alerts.yml").split("- alert: "));
        assertThat(rules).hasSizeGreaterThan(10);
        rules.forEach(rule -> assertScraped(rule, "\\$labels\\.(\\w+)"));
    }

    @Test
    void theDashboardUsesMetricsAndLabelsThatExist() throws IOException {
        var dashboard = Json.parse(shipped("dashboard.json"));
        assertThat(dashboard.findParents("expr")).hasSizeGreaterThan(10).allSatisfy(query -> {
            assertThat(query.path("expr").asText()).containsPattern(METRIC);
            assertScraped(
                    query.path("expr").asText() + " "
                            + query.path("legendFormat").asText(),
                    "\\{\\{(\\w+)}}");
        });
        dashboard.findValuesAsText("query").forEach(query -> assertScraped(query, "\\{\\{(\\w+)}}"));
    }

    @Test
    void aDisabledRecordIsToldFromOneThatFails() {
        assertThat(scraped)
                .contains(
                        "tagwell_destination_up{destination=\"brg_off\"} 0.0",
                        "tagwell_destination_stopped{destination=\"brg_off\"} 1.0",
                        "tagwell_source_up{source=\"src_on\"} 0.0",
                        "tagwell_source_stopped{source=\"src_on\"} 0.0");
    }

    /** Each metric in the text must have a series with the labels that it selects by, and those that the text shows. */
    private static void assertScraped(String text, String shownLabel) {
        List<String> shown = Pattern.compile(shownLabel)
                .matcher(text)
                .results()
                .map(label -> label.group(1) + "=")
                .toList();
        for (MatchResult use : METRIC.matcher(text).results().toList()) {
            List<String> selected =
                    use.group(2) == null ? List.of() : List.of(use.group(2).split(", *"));
            assertThat(scraped)
                    .withFailMessage("No series fits %s in: %s", use.group(), text)
                    .anyMatch(series -> series.split("[{ ]")[0].equals(use.group(1))
                            && has(series, selected)
                            && has(series, shown));
        }
    }

    private static boolean has(String series, List<String> labels) {
        return labels.stream().allMatch(label -> TARGET_LABELS.contains(label.split("=")[0]) || series.contains(label));
    }

    private static String shipped(String name) throws IOException {
        return Files.readString(Distribution.FOLDER.resolve("monitoring").resolve(name));
    }
}
