package io.tagwell.it.manual;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the tables of settings from {@code GET /api/types}. A page asks for one with {@code <!-- settings: WHAT -->} and
 * {@code <!-- end -->}. WHAT is {@code connection}, {@code hub SECTION}, or {@code source}, {@code destination} or
 * {@code subscription} with one or more types.
 */
final class SettingsTables {
    private static final Pattern TABLE = Pattern.compile("(?s)<!-- settings: (.+?) -->\\n.*?<!-- end -->");

    private final JsonNode types;
    private final Set<String> made = new HashSet<>();

    SettingsTables(JsonNode types) {
        this.types = types;
    }

    /** The page's text, with each table as it should be. */
    String refresh(String text) {
        return TABLE.matcher(text)
                .replaceAll(marker -> Matcher.quoteReplacement("<!-- settings: " + marker.group(1) + " -->\n\n"
                        + table(List.of(marker.group(1).split(" ", -1))) + "\n<!-- end -->"));
    }

    /** The tables that no refreshed page has asked for. */
    List<String> missing() {
        List<String> wanted = new ArrayList<>(List.of("connection"));
        for (String kind : List.of("source", "destination", "subscription")) {
            typesOf(kind)
                    .forEach(type -> wanted.add(kind + " " + type.path("type").asText()));
        }
        wanted.removeAll(made);
        return wanted;
    }

    private String table(List<String> words) {
        String kind = words.get(0);
        List<String> names = words.size() == 1 ? List.of("") : words.subList(1, words.size());
        Map<JsonNode, List<String>> owners = new LinkedHashMap<>();
        for (String name : names) {
            made.add((kind + " " + name).strip());
            fields(kind, name)
                    .forEach(field -> owners.computeIfAbsent(field, unused -> new ArrayList<>())
                            .add(name));
        }
        StringBuilder table = new StringBuilder(kind.equals("subscription") ? "| Subscription key" : "| Key")
                .append(" | Takes | Default | Meaning |\n|---|---|---|---|\n");
        for (String key :
                owners.keySet().stream().map(SettingsTables::key).distinct().toList()) {
            owners.forEach((field, of) -> {
                if (key(field).equals(key)) {
                    String label = code(key) + (of.equals(names) ? "" : " of " + String.join(", ", of));
                    table.append(row(label, field));
                    members(field).forEach(member -> table.append(row(code(key + ":" + key(member)), member)));
                }
            });
        }
        return table.toString();
    }

    /** Leaves out what has a table of its own: the keys of every destination, and those of an MQTT connection. */
    private List<JsonNode> fields(String kind, String name) {
        if (kind.equals("connection")) {
            return list(types.path("broker"));
        } else if (kind.equals("hub")) {
            return list(find(types.path("settings"), "key", name).path("members"));
        }
        String form = kind.equals("subscription") ? "subscriptionSettings" : "settings";
        List<JsonNode> fields = list(find(typesOf(kind), "type", name).path(form));
        fields.removeIf(field -> types.path("destinations")
                .valueStream()
                .allMatch(type -> list(type.path(form)).contains(field)));
        if (isConnection(fields)) {
            fields.removeAll(list(types.path("broker")));
        }
        return fields;
    }

    private JsonNode typesOf(String kind) {
        return types.path(kind.equals("source") ? "sources" : "destinations");
    }

    private static List<JsonNode> members(JsonNode field) {
        List<JsonNode> members = list(field.path("members"));
        return isConnection(members) ? List.of() : members;
    }

    private static boolean isConnection(List<JsonNode> fields) {
        return fields.stream().anyMatch(field -> key(field).equals("Broker"));
    }

    private static String row(String label, JsonNode field) {
        String takes = takes(field)
                + (field.path("secret").asBoolean() ? "; secret" : "")
                + (field.path("administratorOnly").asBoolean() ? "; administrators only" : "");
        String given = field.path("default").asText();
        String usual = field.path("required").asBoolean() ? "required" : given.isEmpty() ? "" : code(given);
        String help = field.path("help").asText().replaceAll("[\\\\|<*$]", "\\\\$0");
        return "| " + String.join(" | ", label, takes, usual, help) + " |\n";
    }

    private static String takes(JsonNode field) {
        return switch (field.path("type").asText()) {
            case "integer", "duration" ->
                field.path("min").asText() + " to " + field.path("max").asText();
            case "choice" ->
                field.path("options")
                        .valueStream()
                        .map(option -> code(option.asText()))
                        .collect(joining(", "));
            case "flag" -> "true or false";
            case "template" -> "text with tokens";
            case "textList" -> "a list of texts";
            case "textMap" -> "names and values";
            case "group" -> "an object";
            case "groupList" -> "a list of objects";
            default -> "text";
        };
    }

    private static JsonNode find(JsonNode list, String key, String value) {
        return list.valueStream()
                .filter(item -> item.path(key).asText().equals(value))
                .findFirst()
                .orElseThrow(() -> new AssertionError("The hub has no " + value));
    }

    private static List<JsonNode> list(JsonNode array) {
        return new ArrayList<>(array.valueStream().toList());
    }

    private static String key(JsonNode field) {
        return field.path("key").asText();
    }

    private static String code(String text) {
        return "`" + text + "`";
    }
}
