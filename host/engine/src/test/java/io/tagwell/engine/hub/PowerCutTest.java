package io.tagwell.engine.hub;

import static io.tagwell.engine.hub.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.engine.delivery.store.DeadLetter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The promise, end to end: any messages, outages and power cuts give what an undisturbed run gives. */
class PowerCutTest {
    private static final long T0 = 1_780_000_000_000L;

    private static boolean isPoison(String cells) {
        return cells.matches("n=\\d*(07|08|55),.*");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void everyAcknowledgedValueArrivesExactlyOnceAsTheRowItWouldHaveBeen(long seed) throws IOException {
        Random random = new Random(seed);
        Sink exact = new Sink();
        exact.transactional = true;
        exact.poison = PowerCutTest::isPoison;
        exact.options = DeliveryOptions.DEFAULT.withMaxBatch(1 + random.nextInt(40), 1 << 20);
        Random commits = new Random(seed);
        exact.afterCommit = () -> {
            if (commits.nextInt(60) == 0) {
                throw new UnavailableException("lost during commit");
            }
            return null;
        };
        Sink plain = new Sink();
        plain.options = DeliveryOptions.DEFAULT.withMaxInFlight(4).withMaxBatch(1 + random.nextInt(40), 1 << 20);
        List<String> expected = new ArrayList<>();
        Map<String, Map<String, Integer>> state = new HashMap<>();
        try (Rig rig = new Rig(seed).start()) {
            rig.destination("exact", exact, Rig.fullRows("#"));
            rig.destination("plain", plain, Rig.fullRows("#"));
            for (int n = 0; n < 600; n++) {
                String topic = "t/" + random.nextInt(3);
                String field = "f" + random.nextInt(4);
                String payload = "{\"ts\":" + (T0 + n) + ",\"n\":" + n + ",\"" + field + "\":" + n + "}";
                if (random.nextInt(50) == 0) {
                    rig.disk.cutPowerAt(1 + random.nextInt(30));
                }
                if (random.nextInt(100) == 0) {
                    rig.engine.historian().sealSoon();
                }
                publishUntilStored(rig, topic, payload, n);
                Map<String, Integer> values = state.computeIfAbsent(topic, unused -> new LinkedHashMap<>());
                values.put("n", n);
                values.put(field, n);
                expected.add(values.entrySet().stream().map(Object::toString).collect(Collectors.joining(",")));
            }
            rig.cutPower();
            eventually(() ->
                    rig.status("exact").backlog() == 0 && rig.status("plain").backlog() == 0);

            assertThat(exact.rows())
                    .isEqualTo(expected.stream().filter(row -> !isPoison(row)).toList());
            assertThat(rig.engine.deliveries().deadLetters("exact", "", 1000))
                    .extracting(DeadLetter::reason)
                    .isEqualTo(expected.stream()
                            .filter(PowerCutTest::isPoison)
                            .map(row -> "poison " + row)
                            .toList());
            assertThat(plain.rows().stream().distinct()).isEqualTo(expected);
            List<String> stored = new ArrayList<>();
            for (String topic : state.keySet()) {
                stored.addAll(rig.history(topic, "n", true));
                assertThat(rig.current(topic, "n").value().asLong())
                        .isEqualTo((long) state.get(topic).get("n"));
            }
            assertThat(stored)
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, 600).mapToObj(Integer::toString).toList());
        }
    }

    /** A message that was not acknowledged may be there all the same; it is sent again only if it is not. */
    private static void publishUntilStored(Rig rig, String topic, String payload, int n) throws IOException {
        try {
            rig.publish(topic, payload);
        } catch (IOException notAcknowledged) {
            rig.cutPower();
            if (!rig.history(topic, "n", true).contains(Integer.toString(n))) {
                rig.publish(topic, payload);
            }
        }
    }
}
