package io.tagwell.store.history.embedded;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.history.Point;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Retention;
import io.tagwell.store.history.Sample;
import io.tagwell.store.history.Summary;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What history must show, worked out the slow and obvious way. */
final class PlainHistory {
    private final Map<Integer, NavigableMap<Long, List<Sample>>> versions = new HashMap<>();

    /** The last versions that have expired, in the spans that they were summarized in, by the span's first time. */
    private final Map<Integer, NavigableMap<Long, List<Sample>>> expired = new HashMap<>();

    private static NavigableMap<Long, List<Sample>> of(Map<Integer, NavigableMap<Long, List<Sample>>> map, int series) {
        return map.computeIfAbsent(series, unused -> new TreeMap<>());
    }

    private static Sample last(List<Sample> samples) {
        return samples.get(samples.size() - 1);
    }

    void add(Sample sample) {
        List<Sample> known = of(versions, sample.series()).computeIfAbsent(sample.time(), unused -> new ArrayList<>());
        if (known.isEmpty() || !last(known).equals(sample)) {
            known.add(sample);
        }
    }

    void importAll(List<Sample> samples) {
        PlainHistory imported = new PlainHistory();
        samples.forEach(imported::add);
        imported.versions.forEach((series, times) -> times.forEach((time, incoming) -> {
            List<Sample> known = of(versions, series).getOrDefault(time, List.of());
            if (!known.subList(Math.max(0, known.size() - incoming.size()), known.size())
                    .equals(incoming)) {
                incoming.forEach(this::add);
            }
        }));
    }

    private boolean isSummarized(Sample sample) {
        var span = of(expired, sample.series()).floorEntry(sample.time());
        return span != null && last(span.getValue()).time() >= sample.time();
    }

    void expire(Retention retention) {
        versions.forEach((series, times) -> {
            var going = times.headMap(retention.horizon(series));
            NavigableMap<Long, List<Sample>> spans = of(expired, series);
            long open = Long.MIN_VALUE;
            for (List<Sample> each : going.values()) {
                Sample sample = last(each);
                if (!isSummarized(sample)) {
                    Long before = spans.floorKey(sample.time());
                    if (before == null
                            || before != open
                            || Resolution.DAY.period(open) != Resolution.DAY.period(sample.time())) {
                        open = sample.time();
                    }
                    spans.computeIfAbsent(open, unused -> new ArrayList<>()).add(sample);
                }
            }
            going.clear();
        });
    }

    void purge(int series, long before) {
        of(versions, series).headMap(Resolution.DAY.floor(before)).clear();
        of(expired, series).headMap(Resolution.DAY.floor(before)).clear();
    }

    List<Sample> read(int[] series, long from, long to, boolean all) {
        return Arrays.stream(series)
                .distinct()
                .boxed()
                .flatMap(id -> of(versions, id).subMap(from, Math.max(from, to)).values().stream())
                .flatMap(each -> all ? each.stream() : Stream.of(last(each)))
                .sorted(Comparator.comparingLong(Sample::time))
                .toList();
    }

    List<Summary> summarize(int series, long[] boundaries) {
        TreeMap<Long, Sample> samples = new TreeMap<>();
        Stream.concat(
                        of(versions, series).values().stream()
                                .map(PlainHistory::last)
                                .filter(sample -> !isSummarized(sample)),
                        of(expired, series).values().stream().flatMap(List::stream))
                .forEach(sample -> samples.put(sample.time(), sample));
        return IntStream.range(1, boundaries.length)
                .mapToObj(i -> List.copyOf(
                        samples.subMap(boundaries[i - 1], boundaries[i]).values()))
                .filter(bucket -> !bucket.isEmpty())
                .map(PlainHistory::summaryOf)
                .toList();
    }

    private static boolean counts(Sample sample) {
        return sample.value().isNumber()
                && Double.isFinite(sample.value().asDouble())
                && sample.quality() != Quality.BAD
                && sample.quality() != Quality.STALE;
    }

    private static BigDecimal exact(Sample sample) {
        Value value = sample.value();
        return value.type() == ValueType.DOUBLE ? new BigDecimal(value.asDouble()) : new BigDecimal(value.toString());
    }

    private static Summary summaryOf(List<Sample> bucket) {
        OptionalLong gap = bucket.stream()
                .filter(sample -> !counts(sample))
                .mapToLong(Sample::time)
                .min();
        List<Sample> numbers = bucket.stream().filter(PlainHistory::counts).toList();
        if (numbers.isEmpty()) {
            return new Summary(bucket.get(0).time(), last(bucket).time(), gap, null);
        }
        long held = 0;
        double area = 0;
        for (int i = 1; i < bucket.size(); i++) {
            if (counts(bucket.get(i - 1))) {
                long micros = bucket.get(i).time() - bucket.get(i - 1).time();
                held += micros;
                area += bucket.get(i - 1).value().asDouble() * (double) micros;
            }
        }
        Function<Sample, Point> point = sample -> new Point(sample.time(), sample.value());
        return new Summary(
                bucket.get(0).time(),
                last(bucket).time(),
                gap,
                new Summary.Numbers(
                        numbers.size(),
                        point.apply(numbers.get(0)),
                        point.apply(Collections.min(numbers, Comparator.comparing(PlainHistory::exact))),
                        point.apply(Collections.max(numbers, Comparator.comparing(PlainHistory::exact))),
                        point.apply(last(numbers)),
                        numbers.stream()
                                .mapToDouble(sample -> sample.value().asDouble())
                                .average()
                                .orElseThrow(),
                        held,
                        held == 0 ? 0 : area / (double) held));
    }
}
