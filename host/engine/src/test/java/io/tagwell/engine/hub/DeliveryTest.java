package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static io.tagwell.engine.hub.Rig.numbered;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.config.BackpressureMode;
import io.tagwell.engine.plugins.Condition;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeliveryTest {
    private final Sink sink = new Sink();
    private Rig rig;

    @BeforeEach
    void start() throws IOException {
        rig = new Rig(1).start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    @Test
    void aBacklogOutlivesEveryCopyOfItsCursor() throws IOException {
        rig.destination("d", null, Rig.rows("plant/#"));
        rig.publishNumbers("plant/a", 0, 2000);
        rig.sealAndAwaitThinning();
        rig.restartWithDamageTo("subscription/");
        rig.restart();
        rig.destination("d", sink, Rig.rows("plant/#"));

        sink.awaitRows(2001);
        assertThat(sink.rows(Lane.Kind.CATCH_UP)).isEqualTo(Rig.numbered(0, 2000));
        assertThat(rig.events).anyMatch(event -> event.contains("Damage may have taken its cursor"));
    }

    @Test
    void aSubscriptionThatIsAddedAfterDamageGetsNoPast() throws IOException {
        rig.destination("old", null, Rig.rows("plant/#"));
        rig.publishNumbers("plant/a", 0, 10);
        rig.restartWithDamageTo("subscription/");
        rig.destination("new", sink, Rig.rows("plant/#"));

        eventually(() -> !sink.rows().isEmpty() && rig.status("new").backlog() == 0);
        assertThat(sink.rows()).containsExactly("n=9");
    }

    @Test
    void sendsASnapshotAndThenEveryChange() throws IOException {
        rig.publish("plant/a", "{\"x\":1,\"y\":2}");
        rig.publish("plant/a", "{\"x\":3}");
        rig.publish("office/a", "9");
        rig.destination("d", sink, Rig.rows("plant/#"));
        rig.publish("plant/a", "{\"y\":4}");

        sink.awaitRows(2);
        assertThat(sink.rows(Lane.Kind.SNAPSHOT)).containsExactly("x=3,y=2");
        assertThat(sink.rows()).containsExactly("x=3,y=2", "y=4");
        assertThat(sink.landed().get(1).address()).isEqualTo("out/plant/a");
    }

    @Test
    void givesOneRowForEachTimeAndVersionWithLateCellsApart() throws IOException {
        rig.destination("d", sink, Rig.fullRows("#"));
        rig.publish(
                "t",
                "[{\"ts\":1780000002000,\"a\":1,\"b\":2},{\"ts\":1780000003000,\"a\":true},{\"ts\":1780000003000,\"a\":false}]");
        rig.publish("t", "{\"ts\":1780000001000,\"a\":0}");
        rig.publish("t", "{\"ts\":1780000004000,\"b\":5}");

        sink.awaitRows(5);
        assertThat(sink.rows()).containsExactly("a=1,b=2", "a=true,b=2", "a=false,b=2", "a=0", "a=false,b=5");
        assertThat(sink.landed()).extracting(Sink.Landed::historical).containsExactly(false, false, false, true, false);
    }

    @Test
    void forwardsBytesAndEmptyMessagesInRawMode() throws IOException {
        rig.publish("t", "before");
        rig.destination("d", sink, Rig.raw("#"));
        rig.publish("t", " {\"a\": 1} ");
        rig.publish("t", "");

        sink.awaitRows(2);
        assertThat(sink.rows()).containsExactly(" {\"a\": 1} ", "");
    }

    @Test
    void tokensFollowValuesAfterTheMessageIsApplied() throws IOException {
        rig.destination(
                "d", sink, "all", Rig.rows("#"), "[instance.area]/[topic.2]/[instance.@name]", BackpressureMode.WAIT);
        rig.publish("p/l1/oven", "{\"area\":\"A/1\"}");
        rig.publish("p/l1/oven", "{\"t\":1}");
        rig.publish("p/l1/oven", "{\"t\":2,\"area\":\"B\"}");

        sink.awaitRows(3);
        assertThat(sink.landed())
                .extracting(Sink.Landed::address)
                .containsExactly("A%2F1/l1/oven", "A%2F1/l1/oven", "B/l1/oven");
    }

    @Test
    void resendsFromTheFailedBatchAndIgnoresLateCompletions() throws IOException {
        sink.options = DeliveryOptions.DEFAULT.withMaxInFlight(3).withMaxBatch(1, 1000);
        sink.holding = true;
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 7, 10);
        eventually(() -> sink.held.size() == 3);

        sink.held.get(2).result().complete(WriteResult.accepted());
        sink.held.get(0).result().complete(WriteResult.accepted());
        eventually(() -> rig.status("d").backlog() == 2);
        sink.holding = false;
        sink.held.get(1).result().completeExceptionally(new IllegalStateException("unclassified"));

        eventually(() -> rig.status("d").backlog() == 0);
        assertThat(sink.rows()).isEqualTo(numbered(8, 10));
        assertThat(sink.closes).hasValue(1);
        assertThat(rig.status("d").deadLetters()).isZero();
    }

    @Test
    void splitsOneLargeMessageOverBatchesAndResumesWithinIt() throws IOException {
        sink.options = DeliveryOptions.DEFAULT.withMaxBatch(4, 1 << 20);
        sink.beforeWrite = () -> sink.writes.get() == 2 ? fail() : null;
        rig.destination("d", sink, Rig.rows("#"));
        rig.publish(
                "t",
                IntStream.range(0, 10).mapToObj(n -> "{\"n\":" + n + "}").collect(Collectors.joining(",", "[", "]")));

        eventually(() -> rig.status("d").backlog() == 0);
        assertThat(sink.rows()).isEqualTo(numbered(0, 10));
    }

    private static Object fail() throws UnavailableException {
        throw new UnavailableException("down");
    }

    @Test
    void oneDestinationDownDelaysNoOtherAndCatchesUpUnaided() throws IOException {
        Sink down = new Sink();
        down.openFailure = new UnavailableException("no route");
        rig.destination("down", down, Rig.rows("#"));
        rig.destination("up", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 30_000);

        sink.awaitRows(30_000);
        eventually(() -> rig.status("down").condition().equals(new Condition(Status.CONNECTION_FAULT, "no route")));
        assertThat(rig.status("down").backlog()).isEqualTo(30_000);
        rig.engine.historian().seal();
        down.openFailure = null;

        eventually(() -> rig.status("down").backlog() == 0);
        assertThat(down.rows()).isEqualTo(numbered(0, 30_000));
        eventually(() -> rig.engine.disk().journalBytes() < 100_000);
    }

    @Test
    void waitsForItsPluginAcrossARestartAndCountsOnlyMatches() throws IOException {
        rig.destination("d", null, Rig.rows("a/#"));
        rig.publishNumbers("a/1", 0, 700);
        rig.publishNumbers("b/1", 0, 900);
        rig.publish("a/1", "");
        rig.engine.historian().seal();
        rig.clockAhead = Duration.ofHours(1);
        rig.cutPower();

        assertThat(rig.status("d").condition().status()).isEqualTo(Status.WAITING_FOR_PLUGIN);
        assertThat(rig.status("d").backlog()).isEqualTo(700);
        assertThat(rig.status("d").backlogAge()).isGreaterThanOrEqualTo(Duration.ofHours(1));
        rig.destination("d", sink, "all", Rig.rows("a/#"), "new/[topic.2]", BackpressureMode.WAIT);

        sink.awaitRows(700);
        assertThat(sink.rows()).isEqualTo(numbered(0, 700));
        assertThat(sink.landed()).allMatch(row -> row.address().equals("new/1"));
    }

    @Test
    void aReaderThatMatchesNothingHoldsNoJournal() throws IOException {
        rig.destination("d", null, Rig.rows("never/#"));
        rig.publishNumbers("t", 0, 20_000);
        rig.engine.historian().seal();

        eventually(() -> rig.engine.disk().journalBytes() < 100_000);
        assertThat(rig.status("d").backlog()).isZero();
    }

    @Test
    void aCleanRestartRepeatsNothing() throws IOException {
        rig.destination("d", sink, Rig.fullRows("#"));
        rig.publish("t", "{\"a\":1}");
        sink.awaitRows(1);
        rig.restart();
        rig.publish("t", "{\"b\":2}");

        sink.awaitRows(2);
        assertThat(sink.rows()).containsExactly("a=1", "a=1,b=2");
    }

    @Test
    void aWriteThatHangsIsGivenUp() throws IOException {
        CountDownLatch never = new CountDownLatch(1);
        sink.options = DeliveryOptions.DEFAULT.withWriteTimeout(Duration.ofMillis(100));
        sink.beforeWrite = () -> sink.writes.get() == 1 ? never.await(1, TimeUnit.HOURS) : null;
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 1);

        sink.awaitRows(1);
        assertThat(rig.events).contains("d: ConnectionFault: The plugin did not answer within 100 ms");
        assertThat(sink.closes).hasPositiveValue();
    }

    @Test
    void aWrongSetUpHoldsTheCursorAndShowsTheCause() throws IOException {
        sink.beforeWrite = () -> {
            throw new SetupException("the table is missing");
        };
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 3);

        eventually(() -> sink.opens.get() >= 3);
        assertThat(rig.status("d").condition())
                .isEqualTo(new Condition(Status.CONFIGURATION_ERROR, "the table is missing"));
        sink.beforeWrite = () -> null;
        eventually(() -> rig.status("d").condition().equals(Condition.RUNNING));
        assertThat(sink.rows()).isEqualTo(numbered(0, 3));
    }

    @Test
    void aPositionFromAnotherHubSkipsNothing() throws IOException {
        sink.holding = true;
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 5);
        eventually(() -> !sink.held.isEmpty());
        Sink.Held first = sink.held.get(0);
        sink.committed.put(first.batch().lane().id(), new Position(42, 500, 0));
        sink.holding = false;
        first.result().completeExceptionally(new UnavailableException("lost"));

        sink.awaitRows(5);
        assertThat(sink.rows()).isEqualTo(numbered(0, 5));
    }

    @Test
    void dropOldestSkipsAndCountsButFullRowsStayWhole() throws IOException {
        rig.destination("d", null, "all", Rig.fullRows("#"), "x", BackpressureMode.DROP_OLDEST);
        rig.publish("t", "{\"unit\":\"bar\"}");
        rig.publishNumbers("t", 0, 2500);

        eventually(() -> rig.status("d").backlog() == 1000);
        assertThat(rig.status("d").dropped()).isEqualTo(1501);
        assertThat(rig.status("d").warnings()).anyMatch(warning -> warning.contains("1501"));
        rig.destination("d", sink, "all", Rig.fullRows("#"), "x", BackpressureMode.DROP_OLDEST);
        sink.awaitRows(1000);
        assertThat(sink.rows())
                .isEqualTo(
                        numbered(1500, 2500).stream().map(n -> "unit=bar," + n).toList());
    }

    @Test
    void aBacklogOutlivesItsRecordUntilItIsGivenAway() throws IOException {
        rig.destination("old", null, Rig.rows("#"));
        rig.publishNumbers("t", 0, 5);
        rig.destinations.clear();
        rig.destination("new", sink, Rig.rows("#"));
        rig.publishNumbers("t", 5, 6);
        rig.restart();

        assertThat(rig.status("old").subscriptions())
                .singleElement()
                .matches(left -> left.orphaned() && left.backlog() == 6);
        rig.engine.deliveries().giveOrphan("old", "all", "new", "all");
        eventually(() -> rig.status("new").backlog() == 0);
        assertThat(sink.rows(Lane.Kind.CATCH_UP)).isEqualTo(numbered(0, 5));
        assertThat(sink.rows(Lane.Kind.LIVE)).isEqualTo(numbered(5, 6));
        assertThat(rig.engine.deliveries().status("old")).isEmpty();
    }

    @Test
    void aCaughtUpDestinationGoesWithItsRecordButNotWithAnUnreadableFile() throws IOException {
        rig.destination("d", sink, Rig.rows("#"));
        rig.publishNumbers("t", 0, 5);
        sink.awaitRows(5);
        rig.destinations.clear();
        rig.recordsKnown = false;
        rig.restart();
        assertThat(rig.status("d").condition().error()).contains("cannot be read");

        rig.recordsKnown = true;
        rig.apply();
        assertThat(rig.engine.deliveries().status()).isEmpty();
    }

    @Test
    void afterAnOutageThePresentComesFirstAndTheGapIsHistorical() throws IOException {
        sink.options =
                DeliveryOptions.DEFAULT.withPresentFirst(new DeliveryOptions.PresentFirst(400, Duration.ofHours(1)));
        rig.destination("d", sink, Rig.rows("#"));
        eventually(() -> rig.status("d").condition().equals(Condition.RUNNING));
        rig.publishNumbers("t", 0, 10);
        eventually(() -> rig.status("d").backlog() == 0);
        sink.context.pause(Status.WAITING_FOR_PRIMARY_HOST, "away");
        eventually(() -> rig.status("d").condition().status() == Status.WAITING_FOR_PRIMARY_HOST);
        rig.publishNumbers("t", 10, 300);
        rig.engine.series();
        sink.context.resume();
        eventually(() -> !sink.rows(Lane.Kind.SNAPSHOT).isEmpty());
        rig.publishNumbers("t", 300, 301);

        eventually(() -> rig.status("d").backlog() == 0);
        assertThat(sink.rows(Lane.Kind.SNAPSHOT)).containsExactly("n=299");
        assertThat(sink.rows(Lane.Kind.CATCH_UP)).isEqualTo(numbered(0, 300));
        assertThat(sink.rows(Lane.Kind.LIVE)).hasSize(11).endsWith("n=300");
        assertThat(sink.landed())
                .allMatch(row -> row.historical() == (row.lane().kind() == Lane.Kind.CATCH_UP));
    }

    @Test
    void whatAPluginPublishesReachesSubscribersButIsNotDeliveredAgain() throws IOException {
        rig.destination("d", sink, Rig.raw("#"));
        eventually(() -> sink.context != null);
        List<String> heard = new CopyOnWriteArrayList<>();
        sink.context.builtInBroker().subscribe(TopicFilter.parse("site/#"), message -> heard.add(message.topic()));
        sink.context
                .builtInBroker()
                .publish(new Message("site/echo", "1".getBytes(UTF_8), Qos.AT_LEAST_ONCE, false))
                .toCompletableFuture()
                .join();
        rig.publish("site/real", "2");

        sink.awaitRows(1);
        eventually(() -> heard.size() == 2);
        assertThat(heard).containsExactly("site/echo", "site/real");
        assertThat(sink.rows()).containsExactly("2");
        assertThat(rig.history("site/echo", "value", true)).isEmpty();
    }
}
