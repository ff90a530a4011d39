package io.tagwell.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.TlsMaterial;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Json;
import io.tagwell.it.harness.PluginJars;
import io.tagwell.plugin.http.internal.Webhook;
import io.tagwell.plugin.snowflake.internal.StandIn;
import io.tagwell.runtime.tls.PemTls;
import io.tagwell.testkit.TestAuthority;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The HTTP and Snowflake bundles inside the hub. */
class HttpDestinationsIT {
    @RegisterExtension
    final Hub hub = new Hub();

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(90)).until(condition);
    }

    private void publish(int from, int to) {
        IntStream.range(from, to).forEach(n -> hub.rest().publish("plant/l" + n % 2, "{\"n\":" + n + "}"));
    }

    @Test
    void rowsArriveThroughAKillAndReplacedBundlesAndBadOnesAreShown() throws Exception {
        TestAuthority authority = new TestAuthority();
        TestAuthority.Issued issued = authority.issue("127.0.0.1");
        try (StandIn snowflake = new StandIn();
                Webhook webhook =
                        new Webhook(PemTls.client(new TlsMaterial(null, issued.certificate(), issued.key(), null)))) {
            webhook.answers = request -> Webhook.Answer.of(request.body().contains("n/a") ? 422 : 204);
            hub.bridge("""
                    {"bridges": {
                      "hook": {"name": "hook", "type": "IETF.Http", "enabled": true, "config": {
                        "BaseUrl": "https://127.0.0.1:%d", "CaCertificate": "%s", "Gzip": true,
                        "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#", "BodyFormat": "JsonLines"}}}},
                      "snow": {"name": "snow", "type": "Snowflake.SnowpipeStreaming", "enabled": true, "config": {%s
                        "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "plant/#", "Channel": "[topic.2]"}}}}}}
                    """.formatted(
                            webhook.port(), authority.certificate().replace("\n", "\\n"), snowflake.connection()))
                    .start();
            publish(0, 100);
            eventually(() -> !snowflake.rows().isEmpty());
            publish(100, 150);
            hub.kill();
            hub.start();
            hub.deploy("http.jar", PluginJars.shipped("http", "9.0.0"))
                    .deploy("snowflake.jar", PluginJars.shipped("snowflake", "9.0.0"));
            publish(150, 250);
            eventually(() -> hub.rest().get("/api/bundles").findValuesAsText("version").stream()
                            .filter("9.0.0"::equals)
                            .count()
                    == 2);
            hub.rest().publish("plant/l0", "{\"n\":\"n/a\"}");
            publish(250, 300);
            eventually(() -> hub.rest().status("hook").path("backlog").asInt()
                            + hub.rest().status("snow").path("backlog").asInt()
                    == 0);

            List<Integer> sent = IntStream.range(0, 300).boxed().toList();
            assertThat(snowflake.rows())
                    .extracting(row -> row.get("n").asInt())
                    .containsExactlyInAnyOrderElementsOf(sent);
            assertThat(webhook.accepted.stream()
                            .flatMap(request -> request.body().lines())
                            .map(line -> Json.parse(line).get("n").asInt())
                            .distinct())
                    .isEqualTo(sent);
            assertThat(hub.rest().status("snow").path("warnings"))
                    .extracting(JsonNode::asText)
                    .singleElement()
                    .asString()
                    .contains("skipped 1 rows");
            assertThat(hub.rest().status("hook").path("deadLetters").asInt()).isOne();
        }
    }
}
