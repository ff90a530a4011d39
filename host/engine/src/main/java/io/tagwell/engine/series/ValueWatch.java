package io.tagwell.engine.series;

import io.tagwell.api.mqtt.TopicFilter;
import java.util.Collections;
import java.util.Iterator;
import java.util.Objects;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the series whose current values one reader has not seen. It goes over the topics in rounds and compares
 * sequences, so ingest does nothing for it, and a reader that stalls costs no memory. One thread at a time.
 */
public final class ValueWatch {
    private final SeriesDictionary dictionary;
    private final LongSupplier routed;
    private final Set<String> names;
    private final @Nullable TopicFilter filter;

    /** The round gives what is newer than this. */
    private long since = -1;
    /** What had been routed when the round began. */
    private long through = -1;

    private Iterator<Topic> topics = Collections.emptyIterator();
    private Iterator<Series> fields = Collections.emptyIterator();

    /** Watches the topics that are named, whether or not they exist yet, and those that match the filter. */
    public ValueWatch(
            SeriesDictionary dictionary, LongSupplier routed, Set<String> names, @Nullable TopicFilter filter) {
        this.dictionary = dictionary;
        this.routed = routed;
        this.names = names;
        this.filter = filter;
    }

    /** Begins a round, unless one is unfinished. The first gives every series that has a value. */
    public void look() {
        long position = routed.getAsLong();
        if (position > through && !fields.hasNext() && !topics.hasNext()) {
            since = through;
            through = position;
            topics = changedTopics();
        }
    }

    private Iterator<Topic> changedTopics() {
        Stream<Topic> named = names.stream()
                .filter(name -> filter == null || !filter.matches(name))
                .map(dictionary::topic)
                .filter(Objects::nonNull);
        return Stream.concat(named, filter == null ? Stream.empty() : dictionary.topics(filter, ""))
                .filter(topic -> topic.lastRecord > since)
                .iterator();
    }

    /** Null at the end of the round. A topic's series come together. */
    public @Nullable Series next(Predicate<String> readable) {
        while (true) {
            while (fields.hasNext()) {
                Series series = fields.next();
                CurrentValue value = series.current;
                if (value != null
                        && value.sequence() > since
                        && readable.test(series.topic().name())) {
                    return series;
                }
            }
            if (!topics.hasNext()) {
                return null;
            }
            fields = topics.next().series().iterator();
        }
    }
}
