package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.engine.records.DerivedSamples;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecords;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.StateChange;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Need;
import io.tagwell.engine.routing.Router;
import io.tagwell.runtime.row.Selection;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ThinningTest {
    private static final List<String> FIELDS = List.of(
            "Accelerometer1RMS",
            "Accelerometer2RMS",
            "Current",
            "Pressure",
            "Temperature",
            "Thermocouple",
            "Voltage",
            "Volume Flow RateRMS");
    private static final double[] LEVELS = {0.2, 0.27, 2.4, 0.1, 89, 28, 228, 125};

    private final Rig rig = new Rig(1);
    private final Sink dead = new Sink();

    @BeforeEach
    void start() throws IOException {
        dead.openFailure = new IOException("down");
        rig.segmentBytes = 1 << 20;
        rig.start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    /** A pump's eight sensors, once a second, each with six digits of which five are noise. */
    private static List<String> pumpRows(int count) {
        Random random = new Random(1);
        return IntStream.range(0, count)
                .mapToObj(row -> IntStream.range(0, FIELDS.size())
                        .mapToObj(i -> String.format(
                                Locale.ROOT,
                                "\"%s\":%.6g",
                                FIELDS.get(i),
                                LEVELS[i] * (1 + random.nextGaussian() / 20)))
                        .collect(Collectors.joining(
                                ",", "{\"time\":\"" + Instant.ofEpochSecond(1_600_000_000L + row) + "\",", "}")))
                .toList();
    }

    /** Arrivals are apart by about a second, as they are from a real device. */
    private long publish(String topic, List<String> payloads) throws IOException {
        Random random = new Random(2);
        for (String payload : payloads) {
            rig.clockAhead = rig.clockAhead.plusNanos(random.nextLong(990_000_000, 1_010_000_000));
            assertThat(rig.publish(topic, payload)).isEmpty();
        }
        return payloads.stream().mapToLong(String::length).sum();
    }

    /** After a restart, nothing can come from memory. */
    private List<String> drain(Selection selection) throws IOException {
        rig.cutPower();
        Sink back = new Sink();
        rig.destination("d", back, selection);
        eventually(() -> rig.status("d").subscriptions().get(0).backlog() == 0);
        return back.rows();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aBacklogCostsAThirdOfItsPayloadsAndDrainsAsIfNothingHadHappened(boolean raw) throws IOException {
        Selection selection = raw ? Rig.raw("pump") : Rig.rows("pump");
        Sink healthy = new Sink();
        rig.destination("d", dead, selection);
        rig.destination("healthy", healthy, selection);
        List<String> rows = pumpRows(4000);
        long payloadBytes = publish("pump", rows);
        publish("other", rows.subList(0, 1000));
        healthy.awaitRows(rows.size());
        rig.destinations.remove("healthy");
        rig.apply();

        rig.sealAndAwaitThinning();

        assertThat(rig.engine.disk().journalBytes()).isLessThan(payloadBytes / 3);
        rig.restart();
        assertThat(rig.status("d").subscriptions().get(0).backlog()).isEqualTo(rows.size());
        assertThat(drain(selection)).isEqualTo(healthy.rows());
    }

    @Test
    void rowsThatLostTheirPayloadsStayRowsWhenTheSubscriptionTurnsRaw() throws IOException {
        rig.destination("d", dead, Rig.rows("a"));
        rig.publishNumbers("a", 0, 3000);
        rig.sealAndAwaitThinning();
        rig.publishNumbers("a", 3000, 3001);

        List<String> expected = new ArrayList<>(Rig.numbered(0, 3000));
        expected.add("{\"n\":3000}");
        assertThat(drain(Rig.raw("a"))).isEqualTo(expected);
    }

    @Test
    void aRawBacklogCanStillBecomeRowsAndAWiderFilterLosesNoneOfIt() throws IOException {
        rig.destination("d", dead, Rig.raw("a"));
        rig.publishNumbers("a", 0, 3000);
        rig.publishNumbers("b", 5000, 5100);
        rig.sealAndAwaitThinning();

        assertThat(drain(Rig.rows("#"))).isEqualTo(Rig.numbered(0, 3000));
    }

    @Test
    void aHeldSegmentIsThinnedByItselfAfterSomeMinutes() throws IOException {
        rig.destination("d", null, Rig.rows("a"));
        rig.publishNumbers("a", 0, 30_000);
        rig.engine.historian().seal();
        long before = rig.engine.disk().journalBytes();

        eventually(() -> {
            rig.clockAhead = rig.clockAhead.plusMinutes(1);
            return rig.engine.disk().journalBytes() < before * 2 / 3;
        });

        assertThat(drain(Rig.rows("a"))).isEqualTo(Rig.numbered(0, 30_000));
    }

    @Test
    void whenSpaceIsShortThinningWritesIntoTheReserveAndIngestResumes() throws IOException {
        rig.destination("d", dead, Rig.rows("pump"));
        // With the clock left alone, so that nothing is thinned for its age before space runs short.
        for (String row : pumpRows(8000)) {
            assertThat(rig.publish("pump", row)).isEmpty();
        }
        rig.reserveBytes = 4 << 20;
        rig.disk.setCapacity(rig.disk.usedBytes() + rig.reserveBytes - 1000);
        rig.apply();

        eventually(() -> rig.events.stream().anyMatch(event -> event.contains("The disk has room again")));

        assertThat(drain(Rig.rows("pump"))).hasSize(8000).doesNotHaveDuplicates();
    }

    @Test
    void aHolderThatDoesNotSayWhatItWantsKeepsEverythingAndChangesOfStateStay() {
        StoredMessage message = new StoredMessage(
                1, new Message("t", new byte[] {55}, Qos.AT_LEAST_ONCE, false), Origin.REST, 0, "", Samples.NONE);
        int key = new JournalRecords().key(message);
        Backlogs backlogs = new Backlogs(List.of(new Router.Pin("someone", 10)));

        assertThat(backlogs.wants(key, 9, 10)).isFalse();
        assertThat(backlogs.wants(key, 10, 11)).isTrue();
        assertThat(backlogs.reduce(key, 11, message)).isSameAs(message);
        assertThat(backlogs.wants(StateChange.Owner.MODEL.key(), 0, 1)).isTrue();
    }

    @Test
    void derivedSamplesStandInForTheirMessageOnlyWhereNobodyForwardsIt() {
        int key = new JournalRecords().key(new DerivedSamples(1, "t", 0, Samples.NONE, null));
        Backlogs backlogs = new Backlogs(List.of(
                new Router.Pin("rows", 0, 99, each -> Facet.SAMPLES.in(each) ? Need.SAMPLES : Need.NOTHING),
                new Router.Pin("raw", 10, 99, each -> Facet.FORWARDED.in(each) ? Need.WHOLE : Need.NOTHING)));

        assertThat(backlogs.newKey(key, 10)).isEqualTo(Facet.FORWARDED.addedTo(key));
        assertThat(backlogs.newKey(key, 11)).isEqualTo(key);
    }
}
