package io.tagwell.engine.model.view;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Instance;
import io.tagwell.engine.model.Leaf;
import io.tagwell.engine.model.World;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A world's instances today: the listed ones in the order of the file, then each pattern's by topic. */
public final class KnownInstances {
    private static final Pattern PLACE = Pattern.compile("(\\d{1,9})(?::(.*))?", Pattern.DOTALL);

    /** @param place what the next page starts after */
    public record Entry(Instance instance, String place) {}

    /**
     * @param timeMicros null for a fixed value
     * @param fault why the sample could not be converted
     */
    public record Cell(
            Value value,
            @Nullable Long timeMicros,
            int quality,
            @Nullable String fault) {}

    private final World world;
    private final SeriesDictionary series;

    public KnownInstances(World world, SeriesDictionary series) {
        this.world = world;
        this.series = series;
    }

    /**
     * @param after an entry's place, or empty for the start
     * @throws IllegalArgumentException if that is no place
     */
    public List<Entry> page(Predicate<Instance> wanted, String after, int limit) {
        Matcher place = PLACE.matcher(after.isEmpty() ? "0" : after);
        if (!place.matches()) {
            throw new IllegalArgumentException("Not the next of an earlier page");
        }
        int number = Integer.parseInt(place.group(1));
        String topic = place.group(2);
        List<Entry> entries = new ArrayList<>();
        List<Instance> listed = world.listed();
        for (int i = topic == null ? number : listed.size(); i < listed.size() && entries.size() < limit; i++) {
            if (wanted.test(listed.get(i))) {
                entries.add(new Entry(listed.get(i), Integer.toString(i + 1)));
            }
        }
        for (int i = topic == null ? 0 : number; i < world.patterns().size() && entries.size() < limit; i++) {
            int pattern = i;
            series.topics(world.patterns().get(i).filter(), topic != null && i == number ? topic : "")
                    .flatMap(known -> Stream.ofNullable(world.madeBy(pattern, known.name())))
                    .filter(wanted)
                    .filter(this::exists)
                    .limit((long) limit - entries.size())
                    .forEachOrdered(made -> entries.add(new Entry(made, pattern + ":" + made.topic())));
        }
        return entries;
    }

    private boolean exists(Instance made) {
        Topic topic = topicOf(made);
        return topic != null && topic.hasValue();
    }

    private @Nullable Topic topicOf(Instance instance) {
        return instance.topic() == null ? null : series.topic(instance.topic());
    }

    /** Null until its series has a sample. */
    public @Nullable Cell cell(Instance instance, Leaf leaf) {
        Value fixed = instance.fixed(leaf);
        if (fixed != null) {
            return new Cell(fixed, null, Quality.GOOD, null);
        }
        Topic topic = topicOf(instance);
        Series source = topic == null ? null : topic.find(requireNonNull(leaf.field()));
        CurrentValue sample = source == null ? null : source.current();
        if (sample == null) {
            return null;
        }
        Value value = leaf.cell(sample.value(), sample.timeMicros(), sample.quality());
        if (value != null) {
            return new Cell(value, sample.timeMicros(), sample.quality(), null);
        }
        Value refused = leaf.source() == Leaf.Source.QUALITY ? Value.of((long) sample.quality()) : sample.value();
        return new Cell(
                Value.NULL, sample.timeMicros(), Quality.BAD, leaf.type().whyNot(refused));
    }
}
