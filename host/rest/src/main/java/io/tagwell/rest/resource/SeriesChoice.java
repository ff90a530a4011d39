package io.tagwell.rest.resource;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.ProblemException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The series that a query names. */
record SeriesChoice(
        List<String> topics, List<String> fields, @Nullable TopicFilter filter) {
    SeriesChoice {
        if (topics.isEmpty() == (filter == null)) {
            throw ProblemException.badRequest(
                    filter == null
                            ? "The parameter topic is required."
                            : "The parameters topic and filter cannot both be given.");
        }
        if (topics.size() > 1 && fields.size() > 1 && topics.size() != fields.size()) {
            throw ProblemException.badRequest("Several topics take no field, one for them all, or one for each.");
        }
    }

    boolean isSingle() {
        return topics.size() == 1 && fields.size() <= 1;
    }

    /** Each once, in the order of the query. A filter passes over the topics that the caller may not read. */
    List<Series> find(SeriesDictionary dictionary, Caller caller) {
        topics.forEach(caller::checkRead);
        if (filter == null) {
            return named(dictionary).distinct().toList();
        }
        Set<String> wanted = Set.copyOf(fields);
        List<Series> matching = dictionary
                .topics(filter, "")
                .filter(topic -> caller.mayRead(topic.name()))
                .flatMap(topic -> topic.series().stream())
                .filter(series -> wanted.isEmpty() || wanted.contains(series.field()))
                .toList();
        if (matching.isEmpty()) {
            throw ProblemException.notFound("No series matches " + filter + ".");
        }
        return matching;
    }

    private Stream<Series> named(SeriesDictionary dictionary) {
        if (fields.isEmpty()) {
            return topics.stream().flatMap(name -> topic(dictionary, name).series().stream());
        }
        return IntStream.range(0, Math.max(topics.size(), fields.size()))
                .mapToObj(i -> one(dictionary, topics.get(i % topics.size()), fields.get(i % fields.size())));
    }

    static Series one(SeriesDictionary dictionary, String topic, String field) {
        Series series = topic(dictionary, topic).find(field);
        if (series == null) {
            throw ProblemException.notFound("The topic " + topic + " has no field " + field + ".");
        }
        return series;
    }

    static Topic topic(SeriesDictionary dictionary, String name) {
        Topic topic = dictionary.topic(name);
        if (topic == null) {
            throw ProblemException.notFound("There is no topic " + name + ".");
        }
        return topic;
    }

    /** For a file's name. */
    String title() {
        return filter != null ? filter.toString() : topics.stream().distinct().count() == 1 ? topics.get(0) : "";
    }
}
