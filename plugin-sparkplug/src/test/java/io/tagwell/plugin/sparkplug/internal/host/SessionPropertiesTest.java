package io.tagwell.plugin.sparkplug.internal.host;

import static io.tagwell.plugin.sparkplug.internal.host.Wire.T0;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.aliased;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.bdSeq;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.integer;
import static io.tagwell.plugin.sparkplug.internal.host.Wire.payload;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload;
import org.eclipse.tahu.protobuf.SparkplugBProto.Payload.Metric;

class SessionPropertiesTest {
    private static final List<String> DEVICES = List.of("a", "b", "c");
    private static final int FIELDS = 3;

    /** @param path null for an interruption */
    private record Step(String path, Payload payload) {
        boolean bounds() {
            return path == null || path.startsWith("N");
        }
    }

    /** An edge node that follows the specification, with new aliases in each session. Every value is a new one. */
    private static final class Plant {
        final List<Step> steps = new ArrayList<>();
        final Map<String, Set<String>> sent = new HashMap<>();
        final Map<String, String> truth = new HashMap<>();
        private final Set<String> alive = new HashSet<>();
        private final List<Integer> aliases = new ArrayList<>(
                IntStream.range(0, FIELDS * DEVICES.size()).boxed().toList());
        private final Random random;
        private int seq;
        private int session;
        private int values;

        Plant(Random random) {
            this.random = random;
            connect();
            for (int step = 0; step < 400; step++) {
                String device = DEVICES.get(random.nextInt(DEVICES.size()));
                int dice = random.nextInt(300);
                if (dice == 0) {
                    steps.add(new Step("NDEATH/n", payload(-1, bdSeq(session))));
                    connect();
                } else if (dice == 1) {
                    connect();
                    steps.add(new Step("NDEATH/n", payload(-1, bdSeq(session - 1))));
                } else if (!alive.contains(device)) {
                    birth(device);
                } else if (dice < 20) {
                    alive.remove(device);
                    add("DDEATH/n/" + device);
                    IntStream.range(0, FIELDS)
                            .forEach(field -> truth.merge(series(device, field), "@500", String::concat));
                } else {
                    int field = random.nextInt(FIELDS);
                    add("DDATA/n/" + device, aliased(alias(device, field), value(device, field), T0));
                }
            }
        }

        private void connect() {
            Collections.shuffle(aliases, random);
            seq = 0;
            add("NBIRTH/n", bdSeq(++session));
            DEVICES.forEach(this::birth);
        }

        private void birth(String device) {
            alive.add(device);
            add(
                    "DBIRTH/n/" + device,
                    IntStream.range(0, FIELDS)
                            .mapToObj(field -> integer("f" + field, alias(device, field), value(device, field)))
                            .toArray(Metric.Builder[]::new));
        }

        private void add(String path, Metric.Builder... metrics) {
            steps.add(new Step(path, payload(seq++ & 0xFF, metrics)));
        }

        private int alias(String device, int field) {
            return aliases.get(DEVICES.indexOf(device) * FIELDS + field);
        }

        private int value(String device, int field) {
            values++;
            sent.computeIfAbsent(series(device, field), unused -> new HashSet<>())
                    .add(Integer.toString(values));
            truth.put(series(device, field), Integer.toString(values));
            return values;
        }

        private static String series(String device, int field) {
            return "n/" + device + ":f" + field;
        }
    }

    private static List<Step> swapped(List<Step> steps, Random random) {
        List<Step> result = new ArrayList<>(steps);
        for (int at = 0; at + 1 < result.size(); at++) {
            if (random.nextInt(6) == 0
                    && !result.get(at).bounds()
                    && !result.get(at + 1).bounds()) {
                Collections.swap(result, at, at + 1);
                at += random.nextInt(2);
            }
        }
        return result;
    }

    private static void play(Bench hub, List<Step> steps, int at, long millisApart) {
        hub.nowMillis = T0 + at * millisApart;
        Step step = steps.get(at);
        if (step.path() == null) {
            hub.interrupt(hub.origin);
        } else {
            hub.receive(step.path(), step.payload());
        }
    }

    @Property(seed = "11", tries = 150)
    void reorderingLosesNothingAndAsksForNothing(@ForAll long seed) {
        Random random = new Random(seed);
        Plant plant = new Plant(random);
        List<Step> steps = swapped(plant.steps, random);
        Bench hub = new Bench();
        for (int at = 0; at < steps.size(); at++) {
            play(hub, steps, at, 1);
        }
        hub.pass(60_000);
        assertThat(hub.sent).isEmpty();
        assertThat(hub.refusals).isEmpty();
        plant.sent.forEach((series, values) -> {
            assertThat(hub.history(series).stream().filter(sample -> !sample.contains("@")))
                    .containsExactlyInAnyOrderElementsOf(values);
            String truth = plant.truth.get(series);
            assertThat(hub.current(series)).as(series).endsWith(truth.endsWith("@500") ? "@500" : truth);
        });
    }

    @Property(seed = "12", tries = 100)
    void aReplayFromAnySnapshotGivesTheSameSamplesAndSendsNothing(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        List<Step> steps = new ArrayList<>();
        for (Step step : swapped(new Plant(random).steps, random)) {
            int dice = random.nextInt(60);
            steps.addAll(
                    dice < 2
                            ? List.of()
                            : dice == 2
                                    ? List.of(step, step)
                                    : dice == 3 ? List.of(new Step(null, null), step) : List.of(step));
        }
        int from = random.nextInt(steps.size());
        Bench undisturbed = new Bench();
        Bench replayed = new Bench();
        replayed.live = false;
        for (int at = 0; at < steps.size(); at++) {
            if (at == from) {
                replayed.open(undisturbed.decoder.snapshot());
                undisturbed.emitted.clear();
            }
            play(undisturbed, steps, at, 100);
            if (at >= from) {
                play(replayed, steps, at, 100);
            }
        }
        assertThat(replayed.emitted).isEqualTo(undisturbed.emitted);
        assertThat(replayed.decoder.describe(null)).isEqualTo(undisturbed.decoder.describe(null));
        assertThat(replayed.decoder.world()).isEqualTo(undisturbed.decoder.world());
        assertThat(replayed.sent).isEmpty();
    }

    /** The source is away for stretches that may hold deaths and births, and single messages are lost. */
    @Property(seed = "13", tries = 300)
    void noValueIsEverStoredUnderAnotherMetric(@ForAll long seed) {
        Random random = new Random(seed);
        Plant plant = new Plant(random);
        List<Step> steps = swapped(plant.steps, random);
        Bench hub = new Bench();
        for (int at = 0; at < steps.size(); at++) {
            boolean birth = steps.get(at).path().contains("BIRTH");
            if (random.nextInt(100) == 0) {
                hub.interrupt(hub.origin);
                at += random.nextInt(60);
            } else if (random.nextInt(birth ? 4 : 50) > 0) {
                play(hub, steps, at, 100);
            }
        }
        plant.sent.forEach((series, values) -> assertThat(hub.history(series))
                .as(series)
                .allMatch(sample -> values.contains(sample.replace("@500", ""))));
    }
}
