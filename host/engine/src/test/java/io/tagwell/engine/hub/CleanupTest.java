package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.history.Cleanup;
import io.tagwell.engine.history.RetentionPreview;
import io.tagwell.engine.series.Topic;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class CleanupTest {
    private final Rig rig = new Rig(1);

    @AfterEach
    void close() throws IOException {
        rig.close();
    }

    private void publish(String topic, int daysAgo) throws IOException {
        long time = Instant.now()
                .plus(rig.clockAhead)
                .minus(Duration.ofDays(daysAgo))
                .toEpochMilli();
        rig.publish(topic, "{\"ts\":" + time + ",\"n\":" + daysAgo + "}");
    }

    private List<String> history(String topic) throws IOException {
        return rig.history(topic, "n", true);
    }

    private List<String> topics() throws IOException {
        return rig.engine
                .series()
                .topics(TopicFilter.parse("#"), "")
                .map(Topic::name)
                .toList();
    }

    private void delete(String topic) throws IOException {
        rig.engine.cleanup().delete(rig.engine.series().topic(topic));
    }

    private static Map<String, Duration> retention(String entries) {
        return HubSettings.parse("{\"Historian\":{\"Retention\":[" + entries.replace('\'', '"') + "]}}")
                .retention();
    }

    @Test
    void theNearestBranchDecidesAndThePreviewSaysWhatGoes() throws IOException {
        rig.start();
        for (String topic : List.of("plant/line1", "plant/line1/oven", "plant/line10", "office")) {
            for (int age : new int[] {200, 50, 5}) {
                publish(topic, age);
            }
        }
        rig.retention = retention("{'Branch':'plant/#','Keep':'90d'},{'Branch':'plant/line1/','Keep':'10d'}");
        assertThat(rig.engine.cleanup().preview(rig.retention).largest())
                .extracting(RetentionPreview.Loss::topic, RetentionPreview.Loss::samples)
                .containsExactly(tuple("plant/line1", 2L), tuple("plant/line1/oven", 2L), tuple("plant/line10", 1L));
        rig.apply();
        Rig.eventually(() -> history("plant/line1/oven").equals(List.of("5")));
        assertThat(history("plant/line1")).containsExactly("5");
        assertThat(history("plant/line10")).containsExactly("50", "5");
        assertThat(history("office")).containsExactly("200", "50", "5");
    }

    @Test
    void aJumpOfTheClockDeletesNothingEvenAcrossARestart() throws IOException {
        rig.retention = retention("{'Keep':'30d'}");
        rig.start();
        publish("a", 40);
        publish("a", 5);
        publish("gone", 5);
        delete("gone");
        rig.clockAhead = Duration.ofDays(3650);
        rig.restart();
        // Once this has expired, cleanup has run under the wrong clock.
        publish("a", 3700);
        rig.engine.seal();
        Rig.eventually(() -> history("a").size() <= 1);
        assertThat(history("a")).containsExactly("5");
        assertThat(rig.events).anyMatch(event -> event.contains("by a stop or a jump"));
        assertThat(rig.engine.cleanup().restore("gone")).isTrue();
    }

    @Test
    void aDeletedTopicStaysHiddenThroughAPowerCutAndComesBackWhole() throws IOException {
        rig.start();
        publish("a", 2);
        publish("b", 2);
        delete("a");
        rig.cutPower();
        assertThat(topics()).containsExactly("b");
        assertThat(rig.engine.cleanup().deleted())
                .extracting(Cleanup.DeletedTopic::topic)
                .containsExactly("a");
        assertThat(rig.engine.cleanup().restore("b")).isFalse();
        assertThat(rig.engine.cleanup().restore("a")).isTrue();
        rig.cutPower();
        assertThat(history("a")).containsExactly("2");
        assertThat(rig.current("a", "n").value().asLong()).isEqualTo(2);
    }

    @Test
    void aNewReadingBringsADeletedTopicBackEvenALateOne() throws IOException {
        rig.start();
        publish("a", 2);
        delete("a");
        publish("a", 3);
        rig.cutPower();
        assertThat(history("a")).containsExactly("3", "2");
        assertThat(rig.engine.cleanup().deleted()).isEmpty();
    }

    @Test
    void afterSevenDaysADeletedTopicIsPurged() throws IOException {
        rig.start();
        publish("a", 2);
        publish("b", 2);
        delete("a");
        // In steps too small to be a jump.
        while (!rig.engine.cleanup().deleted().isEmpty()) {
            rig.clockAhead = rig.clockAhead.plusMinutes(25);
        }
        assertThat(rig.clockAhead).isBetween(Duration.ofHours(167), Duration.ofHours(169));
        assertThat(rig.engine.cleanup().restore("a")).isFalse();
        Rig.eventually(() -> rig.events.contains("a: The deleted topic's history was purged"));
        rig.cutPower();
        assertThat(topics()).containsExactly("b");
        publish("a", 20);
        assertThat(history("a")).containsExactly("20");
        assertThat(rig.current("a", "n").value().asLong()).isEqualTo(20);
        assertThat(history("b")).containsExactly("2");
    }
}
