package io.tagwell.engine.ingest;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.payload.Reading;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.IdTable;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.series.ValueBudget;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns readings into samples in the journal's order: gives them their series, their arrival times and their standing.
 * It runs ahead of the sync, so after a failed commit it is replaced by one that starts again from the current values.
 * Not thread-safe.
 */
final class Sampler {
    /** A clock that has gone back by more than this is believed. */
    private static final long CLOCK_STEP_MICROS = 10_000_000;

    private static final long ONLY_LATE_MICROS = 60_000_000;
    private static final long NEVER = Long.MIN_VALUE;

    private static final class TopicState {
        long lastArrival = NEVER;
        long fingerprint;
    }

    private static final class SeriesState {
        long newest = NEVER;
        long lastArrival = NEVER;
        long lateSince = NEVER;

        @Nullable
        Value value;

        int quality;
        boolean heldNumber;
    }

    private final SeriesDictionary dictionary;
    private final Events events;
    private final ValueBudget valueBudget;
    private final IdTable<TopicState> topics = new IdTable<>();
    private final IdTable<SeriesState> series = new IdTable<>();

    /** What the last {@link #sample} left to do. */
    private int fieldsLeftOut;

    private final List<Series> onlyLate = new ArrayList<>();

    Sampler(SeriesDictionary dictionary, Events events) {
        this.dictionary = dictionary;
        this.events = events;
        valueBudget = dictionary.newValueBudget();
    }

    boolean hasHeldNumber(String topicName, String field) {
        Topic topic = dictionary.topicEvenIfDeleted(topicName);
        Series known = topic == null ? null : topic.find(field);
        return known != null && stateOf(known).heldNumber;
    }

    /** Notes a topic's newest payload, and tells whether the one before it was the same. */
    boolean repeats(Topic topic, long fingerprint) {
        TopicState state = stateOf(topic);
        boolean same = state.fingerprint == fingerprint;
        state.fingerprint = fingerprint;
        return same;
    }

    /** @param timings one for each reading, or null if their times decide */
    Samples sample(
            @Nullable Topic topic, List<Reading> readings, @Nullable List<DecodedSamples.Kind> timings, long now) {
        if (topic == null || readings.isEmpty()) {
            fieldsLeftOut += readings.size();
            return Samples.NONE;
        }
        TopicState topicState = stateOf(topic);
        long arrival = after(topicState.lastArrival, now);
        Samples samples = new Samples(readings.size());
        for (int i = 0; i < readings.size(); i++) {
            Reading reading = readings.get(i);
            Series known = topic.find(reading.field(), i);
            DecodedSamples.Kind timing = timings == null ? DecodedSamples.Kind.BY_TIME : timings.get(i);
            if (timing == DecodedSamples.Kind.MARK || timing == DecodedSamples.Kind.TRANSIENT_MARK) {
                if (known != null && stateOf(known).quality != reading.quality()) {
                    mark(
                            known,
                            reading.quality(),
                            reading.timeMicros(),
                            timing == DecodedSamples.Kind.MARK
                                    ? Samples.Standing.MARKER
                                    : Samples.Standing.TRANSIENT_MARKER,
                            samples);
                }
                continue;
            }
            known = known != null ? known : dictionary.obtainSeries(topic, reading.field());
            if (known == null) {
                fieldsLeftOut++;
                continue;
            }
            SeriesState state = stateOf(known);

            long time = reading.timeMicros();
            if (time == Reading.ON_ARRIVAL) {
                time = after(state.lastArrival, arrival);
                state.lastArrival = time;
                topicState.lastArrival = Math.max(time, i == 0 ? time : topicState.lastArrival);
                timing = DecodedSamples.Kind.CURRENT;
            }
            samples.add(
                    known.id(),
                    time,
                    reading.value(),
                    reading.quality(),
                    judge(known, state, reading, time, timing, now));
        }
        return samples;
    }

    /** Two arrivals never share a time, however coarse the clock. */
    private static long after(long last, long now) {
        return now > last || last - now > CLOCK_STEP_MICROS ? now : last + 1;
    }

    private Samples.Standing judge(
            Series known, SeriesState state, Reading reading, long time, DecodedSamples.Kind timing, long now) {
        if (timing == DecodedSamples.Kind.HISTORICAL) {
            return Samples.Standing.LATE;
        }
        if (timing == DecodedSamples.Kind.BY_TIME && time < state.newest) {
            state.lateSince = state.lateSince == NEVER ? now : state.lateSince;
            if (now - state.lateSince >= ONLY_LATE_MICROS && state.quality == Quality.GOOD) {
                state.quality = Quality.UNCERTAIN;
                onlyLate.add(known);
            }
            return Samples.Standing.LATE;
        }
        remember(state, reading.value());
        state.quality = reading.quality();
        state.heldNumber |= reading.value().isNumber();

        state.newest = time;
        state.lateSince = NEVER;
        return timing == DecodedSamples.Kind.TRANSIENT ? Samples.Standing.TRANSIENT : Samples.Standing.CURRENT;
    }

    /** A marker repeats the value, or has none if there was no room to keep it. */
    private void remember(SeriesState state, Value value) {
        boolean fits = valueBudget.replace(state.value == null ? Value.NULL : state.value, value);
        if (!fits) {
            valueBudget.replace(value, Value.NULL);
        }
        state.value = fits ? value : Value.NULL;
    }

    /** How many readings found no room for their series since the last call. */
    int takeFieldsLeftOut() {
        int count = fieldsLeftOut;
        fieldsLeftOut = 0;
        return count;
    }

    /** Markers for the series of the last {@link #sample} that have had only late samples for a minute. */
    Samples takeUncertainMarkers(long now) {
        if (onlyLate.isEmpty()) {
            return Samples.NONE;
        }
        // A later sample of the same message may have been on time after all.
        List<Series> doubted = onlyLate.stream()
                .filter(late -> stateOf(late).lateSince != NEVER)
                .toList();
        onlyLate.clear();
        if (!doubted.isEmpty()) {
            events.warn(
                    doubted.get(0).topic().name(),
                    "The field " + doubted.get(0).field()
                            + " has had only samples older than its newest for a minute, and is now uncertain. Was the device's clock set back?");
        }
        return markers(doubted, Quality.UNCERTAIN, now);
    }

    Samples staleMarkers(Topic topic, long now) {
        return markers(
                topic.series().stream()
                        .filter(each -> stateOf(each).quality != Quality.STALE)
                        .toList(),
                Quality.STALE,
                now);
    }

    private Samples markers(List<Series> marked, int quality, long now) {
        Samples samples = new Samples(marked.size());
        marked.forEach(each -> mark(each, quality, now, Samples.Standing.MARKER, samples));
        return samples;
    }

    private void mark(Series marked, int quality, long time, Samples.Standing standing, Samples samples) {
        SeriesState state = stateOf(marked);
        if (state.value != null) {
            state.quality = quality;
            samples.add(marked.id(), Math.max(time, state.newest + 1), state.value, quality, standing);
        }
    }

    private TopicState stateOf(Topic topic) {
        TopicState state = topics.get(topic.id());
        if (state == null) {
            state = new TopicState();
            state.fingerprint = topic.fingerprint();
            topics.put(topic.id(), state);
        }
        return state;
    }

    private SeriesState stateOf(Series known) {
        SeriesState state = series.get(known.id());
        if (state == null) {
            state = new SeriesState();
            CurrentValue current = known.currentInMemory();
            if (current != null) {
                state.newest = current.newestMicros();
                remember(state, current.value());
                state.quality = current.quality();
                state.heldNumber = current.heldNumber();
            }
            series.put(known.id(), state);
        }
        return state;
    }
}
