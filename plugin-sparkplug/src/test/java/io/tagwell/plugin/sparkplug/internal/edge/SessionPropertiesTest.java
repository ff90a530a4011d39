package io.tagwell.plugin.sparkplug.internal.edge;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.value.Value;
import io.tagwell.plugin.sparkplug.internal.edge.StrictHost.Seen;
import io.tagwell.runtime.row.RowContent;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random lives of a node beside a hub whose rows lag behind its current values. The strict host accepts every message,
 * never goes back in time within a session, gets every value, and ends with the hub's.
 */
class SessionPropertiesTest {
    private record Sample(String topic, String field, long second, Value value, boolean late) {
        RowContent row() {
            RowContent row = Stage.row(topic, second, field, value);
            return late ? row.asHistorical() : row;
        }

        Sample past() {
            return new Sample(topic, field, second, value, true);
        }
    }

    private record Flight(List<Sample> samples, CompletableFuture<WriteResult> result) {}

    private final List<Sample> stored = new ArrayList<>();
    private final Map<List<String>, Sample> current = new LinkedHashMap<>();
    private final Deque<Sample> unsent = new ArrayDeque<>();
    private final List<Flight> flights = new ArrayList<>();
    private Random random;
    private Stage stage;

    static IntStream seeds() {
        return IntStream.range(0, 60);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void nothingIsLostUndeclaredOrOutOfDate(int seed) {
        random = new Random(seed);
        stage = new Stage(
                "'UseAliases': " + random.nextBoolean() + (random.nextBoolean() ? ", 'MaxPacketBytes': 1024," : ","),
                Stage.TOPICS);
        stage.connect();
        for (int step = 1; step <= 500; step++) {
            int dice = random.nextInt(100);
            if (dice < 60) {
                store(step);
            } else if (dice < 80) {
                send(1 + random.nextInt(6));
            } else if (dice < 97) {
                stage.pass(random.nextInt(900));
            } else if (dice < 99) {
                stage.rebirth();
            } else {
                reconnect();
            }
        }
        send(unsent.size());
        stage.pass(20_000);

        assertThat(flights)
                .allSatisfy(flight -> assertThat(flight.result())
                        .isCompletedWithValueMatching(
                                result -> result.rejections().isEmpty()));
        Map<Long, List<Seen>> byTime = stage.host.seen.stream().collect(Collectors.groupingBy(Seen::millis));
        for (Sample sample : stored) {
            assertThat(byTime.get(Stage.START_MILLIS + sample.second() * 1000))
                    .as("%s", sample)
                    .anyMatch(seen -> isOf(seen, sample));
        }
        current.values()
                .forEach(sample -> assertThat(stage.host.shown(sample.topic()).get(sample.field()))
                        .matches(seen -> isOf(seen, sample), sample.toString()));
        Map<List<String>, Long> newest = new HashMap<>();
        stage.host.seen.stream()
                .filter(seen -> !seen.historical() && seen.value() != null)
                .forEach(seen -> {
                    Long before = newest.put(List.of(seen.device(), seen.name()), seen.millis());
                    assertThat(seen.millis()).as("%s", seen).isGreaterThanOrEqualTo(before == null ? 0 : before);
                });
        long births = stage.host.count("NBIRTH");
        stage.pass(30_000);
        assertThat(stage.host.count("NBIRTH")).as("births at rest").isEqualTo(births);
    }

    private static boolean isOf(Seen seen, Sample sample) {
        String text =
                seen.value() instanceof byte[] bytes ? Value.ofBytes(bytes).toString() : String.valueOf(seen.value());
        boolean numbers = sample.value().isNumber() && seen.value() instanceof Number;
        boolean same = numbers
                ? new BigDecimal(text).compareTo(new BigDecimal(sample.value().toString())) == 0
                : text.equals(sample.value().toString());
        return same && seen.device().equals(sample.topic()) && seen.name().equals(sample.field());
    }

    private void store(int step) {
        String topic = "t" + random.nextInt(1 + step / 60);
        int field = random.nextInt(1 + step / 100);
        Value value = switch (random.nextInt(25) == 0 ? random.nextInt(7) : field) {
            case 0 -> Value.of(step + 0.5);
            case 1 -> Value.of((long) step);
            case 2 -> Value.of("ü".repeat(random.nextInt(300)) + step);
            case 3 -> Value.of(Long.MAX_VALUE - 2L * step);
            case 4 -> Value.of(random.nextBoolean());
            case 5 -> Value.ofBytes(new byte[] {(byte) step});
            default -> Value.NULL;
        };
        List<String> series = List.of(topic, "f" + field);
        boolean late = current.containsKey(series) && random.nextInt(10) == 0;
        Sample sample = new Sample(topic, "f" + field, late ? -step : step, value, late);
        stored.add(sample);
        unsent.add(sample);
        if (!late) {
            current.put(series, sample);
            stage.current(current.values().stream().map(Sample::row).toArray(RowContent[]::new));
        }
    }

    private void send(int count) {
        List<Sample> samples = Stream.generate(unsent::remove)
                .limit(Math.min(count, unsent.size()))
                .toList();
        if (!samples.isEmpty()) {
            flights.add(new Flight(
                    samples, stage.write(samples.stream().map(Sample::row).toArray(RowContent[]::new))));
        }
    }

    /** As the hub does: a snapshot first, and all from the first unconfirmed batch on as history. */
    private void reconnect() {
        List<Sample> gap = Stream.concat(
                        flights.stream()
                                .dropWhile(flight -> flight.result().isDone())
                                .flatMap(flight -> flight.samples().stream()),
                        unsent.stream())
                .map(Sample::past)
                .toList();
        flights.clear();
        unsent.clear();
        stage.connect();
        unsent.addAll(current.values());
        unsent.addAll(gap);
    }
}
