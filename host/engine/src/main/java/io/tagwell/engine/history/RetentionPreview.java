package io.tagwell.engine.history;

import io.tagwell.api.value.Micros;
import io.tagwell.store.history.Expiring;
import io.tagwell.store.history.SeriesNames;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/**
 * What a change of retention would delete at once.
 *
 * @param largest the topics that would lose most, at most {@link #MAX_TOPICS}
 */
public record RetentionPreview(long samples, int topics, List<Loss> largest) {
    static final int MAX_TOPICS = 100;

    /** One topic's samples, with the times of the first and the last. */
    public record Loss(String topic, long samples, Instant from, Instant to) {
        Loss plus(Loss other) {
            return new Loss(
                    topic,
                    samples + other.samples,
                    Collections.min(List.of(from, other.from)),
                    Collections.max(List.of(to, other.to)));
        }
    }

    static RetentionPreview of(List<Expiring> expiring, SeriesNames names) {
        Collection<Loss> losses = expiring.stream()
                .map(each -> new Loss(
                        names.topic(each.series()),
                        each.samples(),
                        Micros.toInstant(each.firstMicros()),
                        Micros.toInstant(each.lastMicros())))
                .collect(Collectors.toMap(Loss::topic, loss -> loss, Loss::plus))
                .values();
        return new RetentionPreview(
                losses.stream().mapToLong(Loss::samples).sum(),
                losses.size(),
                losses.stream()
                        .sorted(Comparator.comparingLong(Loss::samples)
                                .reversed()
                                .thenComparing(Loss::topic))
                        .limit(MAX_TOPICS)
                        .toList());
    }
}
