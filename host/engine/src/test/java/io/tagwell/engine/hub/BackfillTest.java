package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.destination.Lane;
import io.tagwell.api.destination.Position;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.model.view.KnownInstances;
import io.tagwell.engine.model.view.Proposal;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackfillTest extends Plant {
    private String backfill(int fromSecond, int toSecond) throws IOException {
        Span span = new Span(Micros.of(START.plusSeconds(fromSecond)), Micros.of(START.plusSeconds(toSecond)));
        return rig.engine
                .deliveries()
                .resends()
                .startBackfill("d", "s", span)
                .job()
                .id();
    }

    private BackfillJob job(String id) {
        return rig.engine.deliveries().resends().backfill("d", id).job();
    }

    private void awaitCompleted(String id) {
        Rig.eventually(() -> job(id).state() == BackfillJob.State.COMPLETED);
    }

    private List<String> rows(Lane.Kind kind) {
        return sink.landed().stream()
                .filter(row -> row.lane().kind() == kind)
                .map(Plant::brief)
                .toList();
    }

    /** One message with a sample for each of this many seconds. */
    private void sendSeconds(String topic, int count) throws IOException {
        rig.publish(
                topic,
                IntStream.range(0, count)
                        .mapToObj(n -> "{\"ts\":" + START.plusSeconds(n).toEpochMilli() + ",\"heat\":" + n + "}")
                        .collect(Collectors.joining(",", "[", "]")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {KETTLES, KETTLES + ",'EmitFullRow':false", HEAT, "'TopicFilter':'brew/#','EmitFullRow':true"})
    void itGivesTheRowsThatLiveDeliveryGaveWithEveryVersion(String keys) throws Exception {
        subscribe(keys, BY_HALL);
        send("brew/K1", -900_000, "'hall':'N','heat':0");
        send("brew/K1", 1, "'heat':1,'step':1");
        send("brew/K1", 1, "'heat':2");
        rig.engine.seal();
        send("brew/K1", 2, "'heat':3,'hall':'S'");
        send("brew/K1", 3, "'heat':4");
        sink.awaitRows(5);

        String id = backfill(1, 3);
        awaitCompleted(id);
        assertThat(rows(Lane.Kind.BACKFILL))
                .isEqualTo(rows(Lane.Kind.LIVE).subList(1, 4).stream()
                        .map(row -> row + " *")
                        .toList());
        assertThat(job(id).rows()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'Mode':'Type','TypeUri':'urn:b:Vat'", "'Mode':'Instance','InstanceUri':'urn:b:V7'"})
    void aTopicThatWasOnlyImportedIsAnInstanceAndArrivesByBackfillAlone(String keys) throws Exception {
        subscribe(keys, BY_NAME);
        TransferTest.load(rig, "vats/V7", "time,hall\n" + START + ",North\n" + START.plusSeconds(1) + ",South");

        awaitCompleted(backfill(0, 2));
        assertThat(rows())
                .satisfiesExactly(
                        row -> assertThat(row)
                                .startsWith("V7 ")
                                .contains("North")
                                .endsWith("*"),
                        row -> assertThat(row)
                                .startsWith("V7 ")
                                .contains("South")
                                .endsWith("*"));
        World world =
                rig.engine.models().current(new WorldId("main", "default")).orElseThrow();
        assertThat(new KnownInstances(world, rig.engine.series()).page(each -> !each.listed(), "", 10))
                .extracting(entry -> entry.instance().uri())
                .containsExactly("urn:b:V7");
        assertThat(Proposal.of(rig.engine.series(), TopicFilter.parse("vats/#"), null)
                        .orElseThrow()
                        .model()
                        .toString())
                .contains("hall", "xsd:string");
    }

    @Test
    void itGoesOnAfterAPowerCutWithEachRowOnceAndLetsLiveRowsPass() throws Exception {
        sendSeconds("brew/K1", 20_000);
        sendSeconds("brew/K2", 5000);
        sink.transactional = true;
        subscribe(HEAT, BY_NAME);
        sink.awaitRows(2);
        sink.beforeWrite = () -> sink.writes.get() == 3 ? rig.publish("brew/K2", "{\"heat\":-1}") : null;
        sink.afterCommit = () -> {
            if (sink.writes.get() == 8) {
                sink.openFailure = new IOException("away");
                throw sink.openFailure;
            }
            return null;
        };
        String id = backfill(0, 100_000);
        soon(() -> assertThat(sink.openFailure).isNotNull());
        rig.cutPower();
        sink.openFailure = null;

        awaitCompleted(id);
        assertThat(rows(Lane.Kind.BACKFILL)).hasSize(25_000).doesNotHaveDuplicates();
        assertThat(job(id).rows()).isEqualTo(25_000);
        assertThat(rows().indexOf("K2 heat=-1.0")).isBetween(0, 20_000);
    }

    enum Upset {
        EARLIER_SAMPLES,
        FIRST_TOPIC_UNBOUND,
        INSTANCE_ADDED_AHEAD
    }

    /** K1 and its twin share a topic, so the batch of 99 rows that lands unanswered ends between their rows of one time. */
    private String killDuringABackfillAnd(Upset upset) throws Exception {
        edit("/instances", (ArrayNode all) -> all.add(kettleOnK1("Twin")));
        sendSeconds("brew/K1", 200);
        sendSeconds("brew/K2", 200);
        sink.options = sink.options.withMaxBatch(99, 1 << 20);
        subscribe(HEAT, BY_NAME);
        sink.awaitRows(3);
        sink.afterCommit = () -> {
            if (rows(Lane.Kind.BACKFILL).size() >= 99) {
                sink.afterCommit = () -> null;
                sink.openFailure = new IOException("away");
                throw sink.openFailure;
            }
            return null;
        };
        String id = backfill(-10, 1000);
        soon(() -> assertThat(sink.openFailure).isNotNull());
        rig.cutPower();
        switch (upset) {
            case EARLIER_SAMPLES -> {
                send("brew/K1", -2, "'heat':-2");
                send("brew/K1", -1, "'heat':-1");
            }
            case FIRST_TOPIC_UNBOUND ->
                edit("/instances", (ArrayNode all) -> {
                    all.remove(2);
                    all.remove(0);
                });
            case INSTANCE_ADDED_AHEAD -> edit("/instances", (ArrayNode all) -> all.insert(0, kettleOnK1("Added")));
        }
        rig.cutPower();
        return id;
    }

    private static JsonNode kettleOnK1(String name) {
        return json("{'uri':'urn:b:" + name + "','type':'urn:b:Kettle','topic':'brew/K1'}");
    }

    private void resume(String id) {
        sink.openFailure = null;
        configure(false);
        configure(true);
        awaitCompleted(id);
    }

    @ParameterizedTest
    @EnumSource
    void aDestinationThatCommitsPositionsGetsEachRowOnceWhateverChangesBeforeTheResume(Upset upset) throws Exception {
        sink.transactional = true;
        String id = killDuringABackfillAnd(upset);
        resume(id);

        List<String> rows = rows(Lane.Kind.BACKFILL);
        assertThat(rows).doesNotHaveDuplicates().hasSize((int) job(id).rows());
        // The time that was begun is finished for the instances that it was begun for.
        int seconds = upset == Upset.FIRST_TOPIC_UNBOUND ? 50 : 200;
        assertThat(rows).containsAll(heats("K1", seconds)).containsAll(heats("Twin", seconds));
        assertThat(rows).filteredOn(row -> row.startsWith("K2")).isEqualTo(heats("K2", 200));
    }

    private static List<String> heats(String name, int seconds) {
        return IntStream.range(0, seconds)
                .mapToObj(n -> name + " heat=" + n + ".0 *")
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void aRowThatIsSentAgainHasThePositionThatItHad(Upset upset) throws Exception {
        resume(killDuringABackfillAnd(upset));

        Map<Position, Set<String>> byPosition = sink.landed().stream()
                .filter(row -> row.lane().kind() == Lane.Kind.BACKFILL)
                .collect(Collectors.groupingBy(
                        Sink.Landed::position, Collectors.mapping(Plant::brief, Collectors.toSet())));
        assertThat(rows(Lane.Kind.BACKFILL)).hasSizeGreaterThan(byPosition.size());
        assertThat(byPosition.values()).allMatch(rows -> rows.size() == 1).doesNotHaveDuplicates();
    }

    @Test
    void theModelOfRowsThatMayBeSentAgainIsKeptUntilTheJobEnds() throws Exception {
        String id = killDuringABackfillAnd(Upset.FIRST_TOPIC_UNBOUND);
        Models models = rig.engine.models();
        WorldId world = new WorldId("main", "default");
        long before = models.changeAt(world, Long.MAX_VALUE).orElseThrow().sequence() - 1;
        models.release(Long.MAX_VALUE);
        assertThat(models.changeAt(world, before)).isPresent();

        resume(id);
        rig.engine.deliveries().save();
        soon(() -> {
            models.release(Long.MAX_VALUE);
            assertThat(models.changeAt(world, before)).isEmpty();
        });
    }

    @Test
    void itReadsTheFieldThatAnEditOfTheModelNamesWhileItRuns() throws Exception {
        send("brew/K1", -1, "'probe':7");
        sendSeconds("brew/K1", 5000);
        subscribe(KETTLES, BY_NAME);
        sink.awaitRows(1);
        sink.holding = true;
        String id = backfill(0, 5000);
        soon(() -> assertThat(sink.held).hasSize(1));

        edit("/types/3/properties/2", (ObjectNode size) -> size.put("field", "probe"));
        sink.holding = false;
        Sink.Held write = sink.held.get(0);
        write.result().complete(sink.land(write.batch()));
        awaitCompleted(id);

        assertThat(rows(Lane.Kind.BACKFILL))
                .hasSize(5000)
                .startsWith("K1 hall=null,phase=null,heat=0.0,size=null *")
                .endsWith("K1 hall=null,phase=null,heat=4999.0,size=7 *");
    }

    @Test
    void aCancelledJobSendsNoMore() throws Exception {
        sendSeconds("brew/K1", 5000);
        subscribe(HEAT, BY_NAME);
        sink.awaitRows(1);
        sink.holding = true;
        String id = backfill(0, 5000);
        soon(() -> assertThat(sink.held).hasSize(1));
        rig.engine.deliveries().resends().cancelBackfill("d", id);
        sink.holding = false;
        rig.restart();
        send("brew/K1", 6000, "'heat':-1");

        soon(() -> assertThat(rows()).endsWith("K1 heat=-1.0"));
        assertThat(rows(Lane.Kind.BACKFILL)).isEmpty();
        assertThat(job(id).state()).isEqualTo(BackfillJob.State.CANCELLED);
    }

    @Test
    void maxBacklogBytesGivesUpTheOldestAndShowsAGapThatABackfillFills() throws Exception {
        rig.maxBacklogBytes = 4096;
        subscribe(KETTLES, BY_NAME);
        configure(false);
        send("brew/K1", 0, "'hall':'N'");
        for (int n = 1; n < 300; n++) {
            send("brew/K1", n, "'heat':" + n);
        }
        soon(() -> assertThat(status().backlog()).isBetween(20L, 80L));
        rig.restart();
        configure(true);
        soon(() -> assertThat(rows()).endsWith("K1 hall=N,phase=null,heat=299.0,size=null"));

        Span gap = status().subscriptions().get(0).gap();
        assertThat(status().dropped()).isEqualTo(300 - rows().size());
        assertThat(status().warnings()).anyMatch(warning -> warning.contains("A backfill from 2026-03-01T06:00:00Z"));
        awaitCompleted(rig.engine
                .deliveries()
                .resends()
                .startBackfill("d", "s", gap)
                .job()
                .id());
        assertThat(sink.rows()).hasSize(300).doesNotHaveDuplicates();
        assertThat(status().subscriptions().get(0).gap()).isNull();
    }
}
