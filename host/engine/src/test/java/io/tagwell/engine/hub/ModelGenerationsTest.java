package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.series.Series;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ModelGenerationsTest {
    private static final WorldId PLANT = new WorldId("feature/v2", "plant");

    private final Rig rig = new Rig(7);

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private static JsonNode model(String label) throws Exception {
        return new ObjectMapper().readTree("{\"types\":[{\"uri\":\"urn:t\",\"label\":\"" + label + "\"}]}");
    }

    private Models models() {
        return rig.engine.models();
    }

    /** Stores a message, and gives its sequence. */
    private long publish() throws IOException {
        rig.publish("a", "1");
        return rig.current("a", "value").sequence();
    }

    private String labelAt(long sequence) throws IOException {
        return models().at(PLANT, sequence)
                .map(world -> world.type("urn:t").label())
                .orElse("none");
    }

    /** A subscription without its plugin, whose cursor stays where it is. */
    private void holdTheJournal() {
        rig.destination("held", null, Rig.rows("#"));
    }

    @Test
    void aMessageKeepsTheWorldThatItWasStoredUnder() throws Exception {
        rig.start();
        holdTheJournal();
        long before = publish();
        models().put(PLANT, model("one"));
        long first = publish();
        models().put(PLANT, model("two"));
        long second = publish();
        models().end(PLANT);
        long ended = publish();
        assertThat(models().put(PLANT, model("two")).generation()).isEqualTo(4);
        long back = publish();

        for (int round = 0; round < 3; round++) {
            assertThat(List.of(labelAt(before), labelAt(first), labelAt(second), labelAt(ended), labelAt(back)))
                    .containsExactly("none", "one", "two", "none", "two");
            ModelChange next = models().changeAfter(PLANT, first).orElseThrow();
            assertThat(next.generation()).isEqualTo(2);
            assertThat(next.sequence()).isStrictlyBetween(first, second);
            assertThat(models().changeAfter(PLANT, back)).isEmpty();
            if (round == 0) {
                rig.cutPower();
            } else {
                rig.restart();
            }
        }
    }

    @Test
    void neitherTheSameModelNorAFaultyOneMakesAGeneration() throws Exception {
        rig.start();
        models().put(PLANT, model("one"));
        rig.restart();
        assertThat(models().put(PLANT, model("one")).generation()).isEqualTo(1);
        assertThatThrownBy(() -> models().put(PLANT, new ObjectMapper().readTree("{\"types\":1}")))
                .isInstanceOf(FaultyModelException.class);
        assertThat(labelAt(publish())).isEqualTo("one");
        assertThat(models().put(PLANT, model("two")).generation()).isEqualTo(2);
    }

    @Test
    void aListenerHearsOfAChangeBeforeAnyLaterMessageIsRouted() throws Exception {
        rig.start();
        publish();
        Series series = rig.engine.series().topic("a").find("value");
        List<Boolean> inOrder = new CopyOnWriteArrayList<>();
        models().onChange(change -> inOrder.add(series.current().sequence() < change.sequence()));
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> flood = CompletableFuture.runAsync(() -> {
            Inlet inlet = rig.engine.ingest().inlet(Origin.REST);
            Rig.Answers answers = new Rig.Answers();
            for (int sent = 0; !done.get(); sent++) {
                inlet.accept(
                        new Message("a", Integer.toString(sent).getBytes(UTF_8), Qos.AT_LEAST_ONCE, false), answers);
                while (sent - answers.stored.get() > 100 && !done.get()) {
                    Thread.onSpinWait();
                }
            }
        });
        try {
            for (int i = 0; i < 20; i++) {
                models().put(PLANT, model("v" + i));
            }
        } finally {
            done.set(true);
            flood.join();
        }
        assertThat(inOrder).hasSize(20).containsOnly(true);
    }

    @Test
    void oldGenerationsGoOnlyOnceNoCursorIsBeforeThemAndTheNewestOutlivesTheJournal() throws Exception {
        rig.start();
        holdTheJournal();
        models().put(PLANT, model("one"));
        long first = publish();
        models().put(PLANT, model("two"));
        rig.publishNumbers("b", 0, 2000);
        rig.engine.historian().sealSoon().toCompletableFuture().join();
        rig.restart();
        assertThat(labelAt(first)).isEqualTo("one");

        Sink sink = new Sink();
        rig.destination("held", sink, Rig.rows("#"));
        eventually(() -> models().changeAt(PLANT, first).isEmpty());
        eventually(() -> rig.engine.disk().journalBytes() < 40_000);
        rig.cutPower();
        assertThat(labelAt(Long.MAX_VALUE)).isEqualTo("two");
        assertThat(models().put(PLANT, model("three")).generation()).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14})
    void aPowerCutAtAnyStepLeavesEachMessageItsWorld(int step) throws Exception {
        rig.start();
        holdTheJournal();
        models().put(PLANT, model("one"));
        Map<Long, String> promised = new HashMap<>(Map.of(publish(), "one"));
        rig.disk.cutPowerAt(step);
        try {
            models().put(PLANT, model("two"));
            promised.put(Long.MAX_VALUE, "two");
            promised.put(publish(), "two");
            rig.engine.close();
        } catch (IOException expected) {
            assertThat(rig.disk.isDown()).isTrue();
        }
        rig.cutPower();

        for (Map.Entry<Long, String> promise : promised.entrySet()) {
            assertThat(labelAt(promise.getKey())).isEqualTo(promise.getValue());
        }
        long before = models().current(PLANT).orElseThrow().generation();
        assertThat(models().put(PLANT, model("three")).generation()).isEqualTo(before + 1);
        assertThat(labelAt(publish())).isEqualTo("three");
        assertThat(rig.events).noneMatch(event -> event.contains("stands in"));
    }

    @Test
    void aChangeThatTheDiskRefusesLeavesTheOldWorldUntilItIsMadeAgain() throws Exception {
        rig.start();
        models().put(PLANT, model("one"));
        rig.disk.failSyncs(true);
        assertThatThrownBy(() -> models().put(PLANT, model("two"))).isInstanceOf(IOException.class);
        assertThat(labelAt(Long.MAX_VALUE)).isEqualTo("one");
        rig.disk.failSyncs(false);
        await().ignoreExceptions().until(() -> models().put(PLANT, model("two")).generation() == 2);
        rig.cutPower();
        assertThat(labelAt(Long.MAX_VALUE)).isEqualTo("two");
    }

    @Test
    void aLargeModelIsStoredInChunksEvenInTheDiskReserve() throws Exception {
        rig.reserveBytes = Long.MAX_VALUE / 4;
        rig.start();
        byte[] noise = new byte[3 << 20];
        new Random(1).nextBytes(noise);
        String label = Base64.getEncoder().encodeToString(noise);
        models().put(PLANT, model(label));
        rig.cutPower();
        assertThat(labelAt(Long.MAX_VALUE).equals(label)).isTrue();
    }
}
