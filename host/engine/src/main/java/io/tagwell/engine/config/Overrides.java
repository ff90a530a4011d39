package io.tagwell.engine.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.tagwell.runtime.settings.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The environment variables that set configuration values, as seen from one place in the files. Immutable. */
final class Overrides {
    private record Variable(String name, List<String> path, String value) {}

    private final List<Variable> variables;

    private Overrides(List<Variable> variables) {
        this.variables = variables;
    }

    static Overrides of(Map<String, String> environment) {
        return new Overrides(new TreeMap<>(environment)
                .entrySet().stream()
                        .filter(entry -> entry.getKey().contains("__"))
                        .map(entry -> new Variable(
                                entry.getKey(), List.of(entry.getKey().split("__", -1)), entry.getValue()))
                        .toList());
    }

    /** Those that set something within this key. */
    Overrides under(String key) {
        return new Overrides(variables.stream()
                .filter(v -> v.path().size() > 1 && v.path().get(0).equalsIgnoreCase(key))
                .map(v -> new Variable(v.name(), v.path().subList(1, v.path().size()), v.value()))
                .toList());
    }

    /** The keys that {@link #under} has something for. */
    List<String> keys() {
        return variables.stream()
                .filter(v -> v.path().size() > 1)
                .map(v -> v.path().get(0))
                .toList();
    }

    /** A copy of the object, with the variables' values in it. */
    JsonNode applyTo(JsonNode stored) {
        JsonNode copy = Trees.isAbsent(stored) ? Document.JSON.createObjectNode() : stored.deepCopy();
        if (copy.isObject()) {
            variables.forEach(v -> Trees.put(copy, v.path(), TextNode.valueOf(v.value())));
        }
        return copy;
    }

    /** The variable that sets this path, or something within it. */
    Optional<String> owner(String path) {
        String prefix = path.isEmpty() ? "" : path + ":";
        return variables.stream()
                .filter(v -> (Trees.text(v.path()) + ":").regionMatches(true, 0, prefix, 0, prefix.length()))
                .map(Variable::name)
                .findFirst();
    }

    /** Names the variable in a problem with its value, which the operator would look for in the file in vain. */
    Problem explain(Problem problem) {
        return variables.stream()
                .filter(v -> Trees.text(v.path()).equalsIgnoreCase(problem.path())
                        || (problem.message().startsWith("Unknown key")
                                && owner(problem.path())
                                        .filter(v.name()::equals)
                                        .isPresent()))
                .findFirst()
                .map(v ->
                        new Problem(problem.path(), problem.message() + " (set by " + v.name() + ")", problem.error()))
                .orElse(problem);
    }

    /** Each owned path, spelt as the view spells it, with its variable. */
    ObjectNode describe(JsonNode view) {
        ObjectNode owned = Document.JSON.createObjectNode();
        for (Variable variable : variables) {
            JsonNode node = view;
            List<String> spelt = new ArrayList<>();
            for (String key : variable.path()) {
                spelt.add(Trees.keyIn(node, key));
                node = Trees.child(node, key);
            }
            owned.put(Trees.text(spelt), variable.name());
        }
        return owned;
    }

    /** Refuses a request that changes an owned value. It may leave one out, or send back what the view shows. */
    void refuseChanges(JsonNode sent, JsonNode view) {
        for (Variable variable : variables) {
            JsonNode node = sent;
            boolean leftOut = false;
            for (String key : variable.path()) {
                leftOut |= node.isObject() && Trees.child(node, key).isMissingNode();
                node = Trees.child(node, key);
            }
            JsonNode shown = Trees.at(view, variable.path());
            boolean same = node.isBoolean()
                    ? node.asText().equalsIgnoreCase(shown.asText())
                    : node.equals(shown) || (node.isValueNode() && node.asText().equals(shown.asText()));
            if (!leftOut && !same) {
                throw conflict(variable);
            }
        }
    }

    /** Gives each owned path what the file has there, so that no value of the environment's is ever written. */
    void restore(ObjectNode edited, JsonNode stored) {
        for (Variable variable : variables) {
            List<String> parent = Trees.parentOf(variable.path());
            if (Trees.isAbsent(Trees.at(edited, parent)) && !Trees.isAbsent(Trees.at(stored, parent))) {
                throw conflict(variable);
            }
            JsonNode original = Trees.at(stored, variable.path());
            if (!original.isMissingNode()) {
                Trees.put(edited, variable.path(), original.deepCopy());
                continue;
            }
            Trees.remove(edited, variable.path());
            while (!parent.isEmpty()
                    && Trees.at(edited, parent).isEmpty()
                    && Trees.at(stored, parent).isMissingNode()) {
                Trees.remove(edited, parent);
                parent = Trees.parentOf(parent);
            }
        }
    }

    private static ConfigException conflict(Variable variable) {
        return new ConfigException.Conflict(Trees.text(variable.path()) + " is set by the environment variable "
                + variable.name() + ", and can be changed only there");
    }
}
