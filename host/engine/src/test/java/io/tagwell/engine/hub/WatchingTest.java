package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.config.BackpressureMode;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.routing.Tap;
import io.tagwell.engine.routing.Traffic;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.TopicTree;
import io.tagwell.engine.series.TopicTree.Node;
import io.tagwell.engine.series.ValueWatch;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an operator sees of the data as it comes: the tree, payloads, changes, passing messages and counts. */
class WatchingTest {
    private final Rig rig = new Rig(1);

    @BeforeEach
    void start() throws IOException {
        rig.start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private TopicTree treeOf(String... topics) throws IOException {
        for (String topic : topics) {
            rig.publish(topic, "1");
        }
        return new TopicTree(rig.engine.series(), topic -> !topic.contains("secret"));
    }

    @Test
    void treeCountsBranchesWhoseTopicsAreNotNeighbours() throws IOException {
        TopicTree tree = treeOf("a", "a-1", "a.2/x", "a/b", "a/b-1", "a/b/c", "/lead", "a/");

        assertThat(tree.children(null, null, 10).nodes())
                .containsExactly(
                        new Node("", "", 1, 1, false),
                        new Node("a", "a", 5, 3, true),
                        new Node("a-1", "a-1", 1, 0, true),
                        new Node("a.2", "a.2", 1, 1, false));
        assertThat(tree.children("", null, 10).nodes()).containsExactly(new Node("lead", "/lead", 1, 0, true));
        assertThat(tree.children("a", "a/", 1))
                .isEqualTo(new TopicTree.Children(List.of(new Node("b", "a/b", 2, 1, true)), "a/b"));
        assertThat(tree.children("a", "a/b", 1).next()).isNull();
    }

    @Test
    void treePagesByNameWhenALaterTopicBringsAnEarlierBranch() throws IOException {
        TopicTree tree = treeOf("a-1", "a-2", "a-3", "a/x");

        assertThat(tree.children(null, null, 1).nodes()).containsExactly(new Node("a", "a", 1, 1, false));
        assertThat(tree.children(null, "a", 5).nodes()).extracting(Node::path).containsExactly("a-1", "a-2", "a-3");
    }

    @Test
    void treeLeavesOutWhatIsDeletedUnreadableOrWithoutAValue() throws IOException {
        TopicTree tree = treeOf("p/Öfen/1", "p/öfen/2", "p/öfen/2/door", "p/öfen/secret", "p/öfen/gone", "p/pump");
        rig.publish("p/öfen/empty", "");
        rig.engine.cleanup().delete(rig.engine.series().topic("p/öfen/gone"));

        assertThat(tree.children(null, null, 5).nodes()).containsExactly(new Node("p", "p", 4, 3, false));
        assertThat(tree.search(null, "ÖFEN", "p/Öfen/1", 1))
                .isEqualTo(new TopicTree.Found(List.of(new Node("2", "p/öfen/2", 2, 1, true)), "p/öfen/2", 3));
    }

    private Optional<String> payload(String topic) throws IOException {
        return rig.engine
                .router()
                .latestMessage(rig.engine.series().topic(topic))
                .map(stored -> new String(stored.message().payload(), UTF_8));
    }

    @Test
    void latestPayloadIsThereUntilTheJournalLetsItGo() throws IOException {
        rig.publish("a", "{\"x\":1,\"y\":1}");
        rig.publish("a", "{\"x\":2}");
        rig.publish("b", "1");
        rig.publish("b", "");
        assertThat(payload("a")).contains("{\"x\":2}");
        assertThat(payload("b")).contains("");

        rig.restart();
        assertThat(payload("a")).contains("{\"x\":2}");
        assertThat(payload("b"))
                .as("an older one is not passed off as the latest")
                .isEmpty();

        rig.publishNumbers("other", 0, 1000);
        rig.publish("other", "1");
        rig.engine.seal();
        eventually(() -> payload("a").isEmpty());
    }

    private List<String> changes(ValueWatch watch, int atMost) throws IOException {
        rig.engine.router();
        watch.look();
        List<String> seen = new ArrayList<>();
        while (seen.size() < atMost) {
            Series series = watch.next(topic -> !topic.contains("secret"));
            if (series == null) {
                break;
            }
            seen.add(series.topic().name() + " " + series.field() + "="
                    + series.current().value());
        }
        return seen;
    }

    @Test
    void watchGivesEverythingAndThenOnlyTheLatestOfWhatChanged() throws IOException {
        rig.publish("p/a", "{\"x\":1,\"y\":1}");
        rig.publish("p/secret", "1");
        rig.publish("other", "1");
        rig.restart();
        ValueWatch watch = new ValueWatch(
                rig.engine.series(), rig.engine.router()::position, Set.of("p/a", "later"), TopicFilter.parse("p/#"));
        assertThat(changes(watch, 9)).containsExactly("p/a x=1", "p/a y=1");
        assertThat(changes(watch, 9)).isEmpty();

        rig.publish("p/a", "{\"y\":2}");
        rig.publish("p/a", "{\"y\":3}");
        rig.publish("later", "4");
        assertThat(changes(watch, 1)).containsExactly("later value=4");

        rig.publish("later", "5");
        assertThat(changes(watch, 9)).as("the unfinished round").containsExactly("p/a y=3");
        assertThat(changes(watch, 9)).containsExactly("later value=5");
    }

    @Test
    void unreadTapCountsWhatItSkipsAndPinsNothing() throws IOException {
        try (Tap tap = rig.engine.router().tap(TopicFilter.parse("p/#"), topic -> !topic.contains("secret"))) {
            rig.publish("p/secret", "1");
            rig.publish("other", "1");
            for (int i = 0; i < 20; i++) {
                rig.publish("p/a", "€".repeat(30_000));
            }

            assertThat(rig.engine.router().pins()).isEmpty();
            Tap.Taken taken = tap.take();
            assertThat(taken.messages()).hasSize(16).allSatisfy(seen -> {
                assertThat(new String(seen.payload(), UTF_8)).isEqualTo("€".repeat(Tap.MAX_PAYLOAD_BYTES / 3));
                assertThat(seen.payloadBytes()).isEqualTo(90_000);
            });
            assertThat(taken.skipped()).isEqualTo(4);
        }
    }

    private List<Long> counts(Traffic.Range range) throws IOException {
        Traffic.Window window = rig.engine.router().traffic().window(range);
        return List.of(window.received(), window.refused(), window.missed());
    }

    @Test
    void trafficCountsEachMessageOnceAcrossPowerCutsAndAges() throws IOException {
        rig.clockStoppedAt = Instant.parse("2026-03-01T06:00:30Z");
        rig.publishNumbers("a", 0, 5);
        rig.publish("$bad", "1");
        rig.engine.publish(
                new Origin(Origin.Kind.PLUGIN, "out"), new Message("o", new byte[1], Qos.AT_MOST_ONCE, false), 1);
        rig.engine.brokerStorage().counted(BrokerCounter.CUT, 7);
        rig.engine.router().traffic().save();
        rig.publishNumbers("a", 5, 8);
        rig.cutPower();
        assertThat(counts(Traffic.Range.HOUR)).containsExactly(8L, 1L, 7L);
        assertThat(rig.engine.router().traffic().window(Traffic.Range.HOUR).buckets())
                .hasSize(60)
                .endsWith(new Traffic.Bucket(Instant.parse("2026-03-01T06:00:00Z"), 8, 1, 7));

        rig.restart();
        rig.clockAhead = Duration.ofHours(1);
        rig.publish("a", "1");
        assertThat(counts(Traffic.Range.HOUR)).containsExactly(1L, 0L, 0L);
        assertThat(counts(Traffic.Range.DAY)).containsExactly(9L, 1L, 7L);
        rig.clockAhead = Duration.ofDays(7);
        assertThat(counts(Traffic.Range.WEEK)).containsExactly(0L, 0L, 0L);
    }

    @Test
    void droppedBacklogCountsAsMissed() throws IOException {
        rig.destination("d", null, "all", Rig.rows("#"), "out", BackpressureMode.DROP_OLDEST);
        rig.publishNumbers("a", 0, 3000);

        eventually(() -> rig.status("d").dropped() > 0
                && counts(Traffic.Range.HOUR).get(2) == rig.status("d").dropped());
    }
}
