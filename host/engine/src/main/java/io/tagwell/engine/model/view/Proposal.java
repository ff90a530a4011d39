package io.tagwell.engine.model.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Value;
import io.tagwell.engine.model.Uris;
import io.tagwell.engine.model.XsdType;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type and a pattern for the topics under a filter, as a model that compiles.
 *
 * @param topics how many it was made from
 * @param skipped how many others were looked at, which have another number of levels and so need another pattern
 */
public record Proposal(ObjectNode model, int topics, int skipped) {
    private static final int MAX_TOPICS = 1000;
    private static final int MAX_PROPERTIES = 10_000;
    private static final int MAX_NAME_LENGTH = 200;
    private static final String NAMESPACE = "urn:plant:";
    private static final Pattern NOT_IN_A_NAME = Pattern.compile("[^\\p{L}\\p{M}\\p{N}_.-]+");

    /**
     * Looks at the first thousand topics that have values. Nothing if there is none.
     *
     * @param typeUri null to name the type after the topics. The other URIs share its start.
     */
    public static Optional<Proposal> of(SeriesDictionary series, TopicFilter filter, @Nullable String typeUri) {
        List<Topic> seen = series.topics(filter, "")
                .filter(Topic::hasValue)
                .limit(MAX_TOPICS)
                .toList();
        return seen.stream()
                .collect(Collectors.groupingBy(topic -> levels(topic).size(), TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .max(Comparator.comparingInt(List::size))
                .map(alike -> new Proposal(model(alike, filter, typeUri), alike.size(), seen.size() - alike.size()));
    }

    private static List<String> levels(Topic topic) {
        return List.of(topic.name().split("/", -1));
    }

    private static ObjectNode model(List<Topic> topics, TopicFilter filter, @Nullable String typeUri) {
        List<String> levels = new ArrayList<>(levels(topics.get(0)));
        NavigableSet<Integer> varying = varying(topics, filter);
        String kind = IntStream.range(0, levels.size())
                .filter(level -> !varying.contains(level) && !levels.get(level).isEmpty())
                .mapToObj(level -> name(levels.get(level)))
                .reduce((earlier, later) -> later)
                .orElse("device");
        int initial = kind.offsetByCodePoints(0, 1);
        String uri = typeUri != null
                ? typeUri
                : NAMESPACE + kind.substring(0, initial).toUpperCase(Locale.ROOT) + kind.substring(initial);
        String namespace = uri.substring(0, uri.lastIndexOf(':') + 1);
        varying.forEach(
                level -> levels.set(level, level.equals(varying.last()) ? "{id}" : "{level" + (level + 1) + "}"));
        String id = varying.isEmpty()
                ? kind + "-1"
                : varying.stream().map(levels::get).collect(Collectors.joining(":"));

        ObjectNode model = JsonNodeFactory.instance.objectNode();
        ObjectNode type = model.putArray("types").addObject().put("uri", uri).put("label", Uris.shortName(uri));
        addProperties(type.putArray("properties"), topics, namespace);
        model.putArray("patterns")
                .addObject()
                .put("topic", String.join("/", levels))
                .put("type", uri)
                .put("uri", namespace + id);
        return model;
    }

    /** The levels that the filter leaves open with a plus, or in which the topics differ. */
    private static NavigableSet<Integer> varying(List<Topic> topics, TopicFilter filter) {
        List<String> first = levels(topics.get(0));
        NavigableSet<Integer> varying = new TreeSet<>();
        for (Topic topic : topics) {
            List<String> levels = levels(topic);
            for (int i = 0; i < levels.size(); i++) {
                String level = levels.get(i);
                boolean open =
                        i < filter.levels().size() && filter.levels().get(i).equals("+");
                // A pattern has no way to write a brace.
                if (open || !level.equals(first.get(i)) || level.contains("{") || level.contains("}")) {
                    varying.add(i);
                }
            }
        }
        if (varying.isEmpty()
                && filter.levels().indexOf("#") >= 0
                && first.size() >= filter.levels().size()) {
            varying.add(first.size() - 1);
        }
        return varying;
    }

    private static void addProperties(ArrayNode properties, List<Topic> topics, String namespace) {
        Map<String, Set<XsdType>> fitting = new LinkedHashMap<>();
        for (Topic topic : topics) {
            for (Series series : topic.series()) {
                CurrentValue current = Optional.ofNullable(series.current()).orElse(series.imported());
                if (current != null && (fitting.size() < MAX_PROPERTIES || fitting.containsKey(series.field()))) {
                    Set<XsdType> types = fitting.computeIfAbsent(series.field(), field -> EnumSet.allOf(XsdType.class));
                    if (!current.value().isNull()) {
                        types.retainAll(typesFor(current.value()));
                    }
                }
            }
        }
        Set<String> names = new HashSet<>();
        fitting.forEach((field, types) -> {
            String name = name(field);
            while (!names.add(name)) {
                name += "_" + names.size();
            }
            ObjectNode property = properties
                    .addObject()
                    .put("uri", namespace + name)
                    .put("type", best(types).uri());
            if (!name.equals(field)) {
                property.put("field", field);
            }
        });
    }

    private static List<XsdType> typesFor(Value value) {
        Stream<XsdType> own = switch (value.type()) {
            case BOOLEAN -> Stream.of(XsdType.BOOLEAN);
            case LONG, UNSIGNED_LONG, DOUBLE -> Stream.of(XsdType.DOUBLE, XsdType.LONG, XsdType.UNSIGNED_LONG);
            case TEXT -> Stream.of(XsdType.STRING);
            case BYTES -> Stream.of(XsdType.BASE64_BINARY);
            default -> Stream.empty();
        };
        return own.filter(type -> type.convert(value) != null).toList();
    }

    /** A double where that will do: what is 6 now may be 6.5 next. */
    private static XsdType best(Set<XsdType> fitting) {
        if (fitting.contains(XsdType.ANY_TYPE) || fitting.isEmpty()) {
            return XsdType.ANY_TYPE;
        }
        return fitting.contains(XsdType.DOUBLE)
                ? XsdType.DOUBLE
                : fitting.iterator().next();
    }

    private static String name(String text) {
        String name = NOT_IN_A_NAME
                .matcher(text.substring(0, Math.min(text.length(), MAX_NAME_LENGTH)))
                .replaceAll("_");
        return name.isEmpty() ? "_" : name;
    }
}
