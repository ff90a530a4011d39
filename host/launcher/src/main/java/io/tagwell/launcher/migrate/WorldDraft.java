package io.tagwell.launcher.migrate;

import static io.tagwell.launcher.migrate.LenientJson.child;
import static io.tagwell.launcher.migrate.LenientJson.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The model of one world, from its subscriptions and the descriptions. */
final class WorldDraft {
    private static final String UNKNOWN = "xsd:anyType";
    private static final int MAX_LEAF_DEPTH = 16;
    /** A token that names a property. A doubled bracket is text. */
    private static final Pattern TOKEN = Pattern.compile("\\[\\[|\\[\\s*+(?i:instance)\\s*+\\.([^\\[\\]@]++)]");

    private static final Pattern BUILT_IN = Pattern.compile("uri|name|label", Pattern.CASE_INSENSITIVE);

    private final Map<String, JsonNode> descriptions;
    private final Consumer<String> todo;
    private final List<JsonNode> subscriptions = new ArrayList<>();

    WorldDraft(Map<String, JsonNode> descriptions, Consumer<String> todo) {
        this.descriptions = descriptions;
        this.todo = todo;
    }

    void add(JsonNode subscription) {
        subscriptions.add(subscription);
    }

    ObjectNode model() {
        ObjectNode model = LenientJson.MAPPER.createObjectNode();
        ArrayNode typeList = model.putArray("types");
        ArrayNode instances = model.putArray("instances");
        model.putArray("patterns");
        Map<String, List<JsonNode>> byType = new LinkedHashMap<>();
        subscriptions.stream()
                .filter(subscription -> !text(subscription, "InstanceUri").isEmpty())
                .collect(
                        Collectors.groupingBy(one -> text(one, "InstanceUri"), LinkedHashMap::new, Collectors.toList()))
                .forEach((uri, own) -> {
                    String type = typeOfInstance(uri, own);
                    instances.addObject().put("uri", uri).put("type", type).putNull("topic");
                    byType.computeIfAbsent(type, unused -> new ArrayList<>()).addAll(own);
                    todo.accept("give the instance " + uri + " its topic, and check that its type is " + type + ".");
                });
        for (JsonNode subscription : subscriptions) {
            String type = text(subscription, "TypeUri");
            if (!type.isEmpty() && text(subscription, "InstanceUri").isEmpty()) {
                byType.computeIfAbsent(type, unused -> new ArrayList<>()).add(subscription);
                if (!text(subscription, "Mode").equalsIgnoreCase("TypeDescription")) {
                    todo.accept("list the instances of " + type
                            + ", each with its topic, or add a pattern that makes them.");
                }
            }
        }
        DescribedTypes types = new DescribedTypes(descriptions, todo);
        byType.forEach((type, own) -> {
            if (!descriptions.containsKey(type)) {
                types.addProperties(type, schema(type, own));
                todo.accept("complete the type " + type + ", which has no description. It has only the properties that"
                        + " subscriptions name, as " + UNKNOWN + ".");
            }
        });
        return model.set("types", typeList.addAll(types.all()));
    }

    /** The one described type that has all the properties which the instance's subscriptions name, or a type of its own. */
    private String typeOfInstance(String uri, List<JsonNode> own) {
        Optional<String> named = own.stream()
                .map(one -> text(one, "TypeUri"))
                .filter(type -> !type.isEmpty())
                .findFirst();
        Set<String> wanted = own.stream()
                .flatMap(WorldDraft::columns)
                .map(column -> path(column).get(0))
                .collect(Collectors.toSet());
        List<String> fitting = descriptions.entrySet().stream()
                .filter(type -> child(type.getValue(), "schema")
                        .valueStream()
                        .map(node -> text(node, "uri"))
                        .collect(Collectors.toSet())
                        .containsAll(wanted))
                .map(Map.Entry::getKey)
                .toList();
        return named.orElse(!wanted.isEmpty() && fitting.size() == 1 ? fitting.get(0) : uri + "-type");
    }

    private static Stream<String> columns(JsonNode subscription) {
        return Stream.concat(
                        Stream.of(text(subscription, "PropertyUri")),
                        child(subscription, "SourceColumns").valueStream().map(JsonNode::asText))
                .filter(column -> !column.isBlank());
    }

    /** A column's property URI, then the names of the fields down to its leaf. */
    private static List<String> path(String column) {
        int dot = column.indexOf('.', column.lastIndexOf(':') + 1);
        if (dot < 0 || column.contains("://")) {
            return List.of(column);
        }
        return Stream.concat(
                        Stream.of(column.substring(0, dot)),
                        Stream.of(column.substring(dot + 1).split("\\.", MAX_LEAF_DEPTH)))
                .map(String::strip)
                .toList();
    }

    /** What a description would say of the properties that the subscriptions name, by URI or in a token. */
    private static List<JsonNode> schema(String type, List<JsonNode> own) {
        List<List<String>> paths = new ArrayList<>(
                own.stream().flatMap(WorldDraft::columns).map(WorldDraft::path).toList());
        Map<String, String> uriByName = new HashMap<>();
        paths.forEach(path ->
                uriByName.putIfAbsent(path.get(0).substring(path.get(0).lastIndexOf(':') + 1), path.get(0)));
        String namespace = type.substring(0, type.lastIndexOf(':') + 1);
        own.stream().flatMap(WorldDraft::tokens).forEach(token -> {
            List<String> path = new ArrayList<>(path(token));
            path.set(0, uriByName.getOrDefault(path.get(0), namespace + path.get(0)));
            paths.add(path);
        });
        return nodes(type, paths);
    }

    private static Stream<String> tokens(JsonNode subscription) {
        return subscription
                .propertyStream()
                .filter(setting -> !setting.getKey().equalsIgnoreCase("Sql"))
                .flatMap(setting -> TOKEN.matcher(setting.getValue().asText()).results())
                .flatMap(match -> Stream.ofNullable(match.group(1)))
                .map(String::strip)
                .filter(name -> !name.isEmpty() && !BUILT_IN.matcher(name).matches());
    }

    private static List<JsonNode> nodes(String owner, List<List<String>> paths) {
        List<JsonNode> nodes = new ArrayList<>();
        paths.stream()
                .collect(Collectors.groupingBy(path -> path.get(0), LinkedHashMap::new, Collectors.toList()))
                .forEach((name, same) -> {
                    List<List<String>> below = same.stream()
                            .filter(path -> path.size() > 1)
                            .map(path -> path.subList(1, path.size()))
                            .toList();
                    ObjectNode node = LenientJson.MAPPER
                            .createObjectNode()
                            .put("uri", name)
                            .put("name", name);
                    if (below.isEmpty()) {
                        node.put(
                                "typeUri",
                                DescribedTypes.isTime(name)
                                        ? "xsd:dateTime"
                                        : name.equals("Quality") ? "xsd:int" : UNKNOWN);
                    } else {
                        String compound = owner + "-" + name.substring(name.lastIndexOf(':') + 1);
                        node.put("typeUri", compound).putArray("fields").addAll(nodes(compound, below));
                    }
                    nodes.add(node);
                });
        return nodes;
    }
}
