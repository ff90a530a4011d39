package io.tagwell.engine.hub;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.DeliveryOptions;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A heap of 64 MiB gives queues and writes 4 MiB each, which two of these messages fit and three do not. */
class LargeBacklogTest {
    private static final long BOUND = 4 << 20;
    private static final String PADDING = " ".repeat(1500 << 10);

    private final Rig rig = new Rig(1);
    private final List<Sink> sinks =
            IntStream.range(0, 5).mapToObj(n -> new Sink()).toList();

    @BeforeEach
    void start() throws IOException {
        rig.heapBytes = 64 << 20;
        rig.segmentBytes = 64 << 20;
        rig.start();
    }

    @AfterEach
    void stop() throws IOException {
        rig.close();
    }

    private void subscribeAll() {
        for (int n = 0; n < sinks.size(); n++) {
            sinks.get(n).options = DeliveryOptions.DEFAULT.withMaxInFlight(8);
            rig.destination("d" + n, sinks.get(n), Rig.raw("large/#"));
        }
    }

    private void publishLarge(int count) throws IOException {
        for (int n = 0; n < count; n++) {
            // Blanks, so that the record holds the bytes once.
            assertThat(rig.publish("large/a", "{\"n\":" + n + PADDING + "}")).isEmpty();
        }
        rig.engine.router().awaitTail();
    }

    private static List<String> starts(Sink sink) {
        return sink.rows().stream().map(row -> row.substring(5, 6)).toList();
    }

    @Test
    void destinationsThatAreAwayShareOneBoundAndThenGetEveryMessage() throws IOException {
        sinks.subList(1, 5).forEach(sink -> sink.openFailure = new IOException("away"));
        subscribeAll();
        publishLarge(4);

        sinks.get(0).awaitRows(4);
        Plant.soon(() -> assertThat(rig.engine.router().queuedBytes()).isLessThanOrEqualTo(BOUND));
        sinks.forEach(sink -> sink.openFailure = null);
        for (Sink sink : sinks) {
            sink.awaitRows(4);
            assertThat(starts(sink)).containsExactly("0", "1", "2", "3");
        }
        Plant.soon(() -> assertThat(rig.engine.router().queuedBytes()).isZero());
    }

    @Test
    void unansweredWritesShareOneBoundThatSmallMessagesDoNotWaitFor() throws IOException {
        sinks.forEach(sink -> sink.holding = true);
        subscribeAll();
        Sink small = new Sink();
        rig.destination("small", small, Rig.rows("small/#"));
        publishLarge(3);
        Rig.eventually(() -> unanswered() >= 2);
        rig.publish("small/a", "{\"n\":1}");
        small.awaitRows(1);

        for (int answered = 0; answered < 3 * sinks.size(); answered++) {
            Rig.eventually(() -> unanswered() > 0);
            assertThat(unanswered()).isLessThanOrEqualTo(2);
            Sink sink = sinks.stream()
                    .filter(each -> !each.held.isEmpty())
                    .findFirst()
                    .orElseThrow();
            Sink.Held write = sink.held.remove(0);
            write.result().complete(sink.land(write.batch()));
        }
        assertThat(sinks).allSatisfy(sink -> assertThat(starts(sink)).containsExactly("0", "1", "2"));
    }

    private int unanswered() {
        return sinks.stream().mapToInt(sink -> sink.held.size()).sum();
    }

    @Test
    void refusedMessagesGiveTheirRoomBackSoThatALaterOneCanLand() throws IOException {
        Sink sink = sinks.get(0);
        sink.poison = row -> !row.startsWith("{\"n\":3");
        rig.destination("d", sink, Rig.raw("large/#"));
        publishLarge(4);

        Plant.soon(() -> assertThat(rig.status("d").deadLetters()).isEqualTo(3));
        sink.poison = row -> false;
        rig.engine.deliveries().replayDeadLetters("d", id -> true);
        sink.awaitRows(4);
        assertThat(starts(sink)).containsExactly("3", "0", "1", "2");
    }
}
