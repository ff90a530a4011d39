package io.tagwell.engine.ingest;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.payload.Reading;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What a plugin's decoder made of one message, by topic in the order of first mention. Filled by one thread. */
public final class DecodedSamples implements SampleSink {
    private static final int MAX_SAMPLES = 100_000;

    /** How a reading stands to its series. A mark is a change of quality, and has no value of its own. */
    enum Kind {
        BY_TIME,
        CURRENT,
        HISTORICAL,
        TRANSIENT,
        MARK,
        TRANSIENT_MARK
    }

    record OfTopic(String topic, List<Reading> readings, List<Kind> kinds) {}

    private record Earlier(Message message, DecodedSamples samples) {}

    private final Map<String, OfTopic> byTopic;
    private final List<Earlier> earlier = new ArrayList<>(0);
    private @Nullable OfTopic last;
    private int values;
    private int marks;
    private @Nullable String refusal;
    private boolean worldChanged;

    public DecodedSamples() {
        this(new LinkedHashMap<>(2));
    }

    private DecodedSamples(Map<String, OfTopic> byTopic) {
        this.byTopic = byTopic;
    }

    @Override
    public void add(String topic, String field, long timeMicros, Value value, int quality, Timing timing) {
        if (++values > MAX_SAMPLES) {
            throw new IllegalArgumentException("the message is past the limit of 100,000 samples");
        }
        add(
                new Reading(topic, requireNonNull(field), timeMicros, requireNonNull(value), quality),
                switch (timing) {
                    case BY_TIME -> Kind.BY_TIME;
                    case CURRENT -> Kind.CURRENT;
                    case HISTORICAL -> Kind.HISTORICAL;
                    case TRANSIENT -> Kind.TRANSIENT;
                });
    }

    @Override
    public void mark(String topic, String field, long timeMicros, int quality, boolean archived) {
        marks++;
        add(
                new Reading(topic, requireNonNull(field), timeMicros, Value.NULL, quality),
                archived ? Kind.MARK : Kind.TRANSIENT_MARK);
    }

    private void add(Reading reading, Kind kind) {
        if (reading.quality() < 0 || reading.quality() > Quality.MAX) {
            throw new IllegalArgumentException("the decoder gave an illegal quality for the field " + reading.field());
        }
        OfTopic samples = last;
        if (samples == null || !samples.topic().equals(reading.topic())) {
            if (Topics.fault(reading.topic()).isPresent() || reading.topic().startsWith("$")) {
                throw new IllegalArgumentException(
                        "the decoder gave an illegal topic for the field " + reading.field());
            }
            samples = byTopic.computeIfAbsent(
                    reading.topic(), topic -> new OfTopic(topic, new ArrayList<>(), new ArrayList<>()));
            last = samples;
        }
        samples.readings().add(reading);
        samples.kinds().add(kind);
    }

    @Override
    public void refuse(String reason) {
        refusal = refusal == null ? requireNonNull(reason) : refusal;
    }

    @Override
    public SampleSink forEarlier(Message message) {
        DecodedSamples samples = new DecodedSamples(byTopic);
        earlier.add(new Earlier(message, samples));
        return samples;
    }

    public boolean hasEarlier() {
        return !earlier.isEmpty();
    }

    /** Each message that was held back and now belongs in the reject feed, with the reason. */
    public void forEachEarlierRefusal(BiConsumer<Message, String> action) {
        for (Earlier each : earlier) {
            String reason = each.samples().refusal;
            if (reason != null) {
                action.accept(each.message(), reason);
            }
        }
    }

    @Override
    public void worldChanged() {
        worldChanged = true;
    }

    /** The decoder gave up on the message. */
    public void discard(String reason) {
        byTopic.clear();
        refusal = reason;
        earlier.forEach(each -> each.samples().refuse(reason));
    }

    /** Why the message belongs in the reject feed, or null. */
    public @Nullable String refusal() {
        return refusal;
    }

    public boolean changesWorld() {
        return worldChanged || earlier.stream().anyMatch(each -> each.samples().worldChanged);
    }

    public int size() {
        int size = values + marks;
        for (Earlier each : earlier) {
            size += each.samples().size();
        }
        return size;
    }

    Collection<OfTopic> topics() {
        return byTopic.values();
    }
}
