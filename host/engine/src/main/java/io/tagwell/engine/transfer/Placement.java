package io.tagwell.engine.transfer;

import io.tagwell.api.mqtt.Topics;
import io.tagwell.engine.access.Namespace;
import io.tagwell.engine.csv.BadFileException;
import io.tagwell.engine.csv.CsvFile.SeriesName;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Decides to which of the hub's series a file's go. */
final class Placement {
    private Placement() {}

    /** Makes those that are new. */
    static List<Series> of(List<SeriesName> names, @Nullable String given, SeriesDictionary dictionary)
            throws BadFileException {
        List<String> inFile = names.stream().map(SeriesName::topic).distinct().toList();
        UnaryOperator<String> place = rule(inFile, given);
        for (String topic : inFile) {
            checkTopic(place.apply(topic));
        }
        List<Series> series = new ArrayList<>();
        for (SeriesName name : names) {
            Topic topic = dictionary.obtainTopic(place.apply(name.topic()));
            Series one = topic == null ? null : dictionary.obtainSeries(topic, name.field());
            if (one == null) {
                throw new BadFileException("There is no room for the field " + BadFileException.quote(name.field())
                        + ": the limits are 100,000 fields a topic, and the series that the heap can hold.");
            }
            series.add(one);
        }
        return series;
    }

    private static UnaryOperator<String> rule(List<String> inFile, @Nullable String given) throws BadFileException {
        if (given == null && inFile.contains("")) {
            throw new BadFileException("The file names no topic. Give one with --topic.");
        }
        if (given == null || inFile.stream().allMatch(topic -> (topic + "/").startsWith(given + "/"))) {
            return topic -> topic;
        }
        return inFile.size() == 1 ? topic -> given : topic -> given + "/" + topic;
    }

    static void checkTopic(String topic) throws BadFileException {
        Optional<String> fault = Namespace.isReserved(topic)
                ? Optional.of("nothing is stored under _errors or _ingress")
                : Topics.fault(topic);
        if (fault.isPresent()) {
            throw new BadFileException(BadFileException.quote(topic) + " cannot be a topic: " + fault.get() + ".");
        }
    }
}
