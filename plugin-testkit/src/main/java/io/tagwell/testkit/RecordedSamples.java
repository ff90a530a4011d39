package io.tagwell.testkit;

import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a decoder made of one call. Like the hub, it throws for an illegal topic or quality. */
public final class RecordedSamples implements SampleSink {
    /** A call of {@link SampleSink#add}. */
    public record Sample(String topic, String field, long timeMicros, Value value, int quality, Timing timing) {}

    /** A call of {@link SampleSink#mark}. */
    public record Mark(String topic, String field, long timeMicros, int quality, boolean archived) {}

    private final List<Sample> samples = new ArrayList<>();
    private final List<Mark> marks = new ArrayList<>();
    private final List<RecordedSamples> earlier = new ArrayList<>();
    private @Nullable String refusal;
    private boolean worldChanged;

    @Override
    public void add(String topic, String field, long timeMicros, Value value, int quality, Timing timing) {
        check(topic, quality);
        samples.add(new Sample(topic, field, timeMicros, value, quality, timing));
    }

    @Override
    public void mark(String topic, String field, long timeMicros, int quality, boolean archived) {
        check(topic, quality);
        marks.add(new Mark(topic, field, timeMicros, quality, archived));
    }

    private static void check(String topic, int quality) {
        if (Topics.fault(topic).isPresent() || topic.startsWith("$") || quality < 0 || quality > Quality.MAX) {
            throw new IllegalArgumentException("Illegal topic or quality: " + topic + ", " + quality);
        }
    }

    @Override
    public void refuse(String reason) {
        refusal = refusal == null ? reason : refusal;
    }

    @Override
    public SampleSink forEarlier(Message message) {
        RecordedSamples sink = new RecordedSamples();
        earlier.add(sink);
        return sink;
    }

    @Override
    public void worldChanged() {
        worldChanged = true;
    }

    void discard(String reason) {
        samples.clear();
        marks.clear();
        refusal = reason;
        earlier.forEach(each -> each.discard(reason));
    }

    public List<Sample> samples() {
        return List.copyOf(samples);
    }

    /** The last value that each field of a topic was given. */
    public Map<String, Value> values(String topic) {
        Map<String, Value> values = new LinkedHashMap<>();
        samples.stream()
                .filter(sample -> sample.topic().equals(topic))
                .forEach(sample -> values.put(sample.field(), sample.value()));
        return values;
    }

    public List<Mark> marks() {
        return List.copyOf(marks);
    }

    /** What was made of the messages that had been held back. */
    public List<RecordedSamples> earlier() {
        return List.copyOf(earlier);
    }

    /** Why the message would be in the reject feed. */
    public Optional<String> refusal() {
        return Optional.ofNullable(refusal);
    }

    public boolean changesWorld() {
        return worldChanged;
    }
}
