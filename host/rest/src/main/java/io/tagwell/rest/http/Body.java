package io.tagwell.rest.http;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A small JSON body with known keys. A misspelt key is refused: leaving one out may mean "all". */
public final class Body {
    private final JsonNode json;

    /** No body counts as an empty object. */
    public Body(JsonNode json, String... keys) {
        this.json = json;
        if (!json.isObject() && !json.isMissingNode()) {
            throw ProblemException.badRequest("The body must be a JSON object.");
        }
        json.forEachEntry((key, value) -> {
            if (!List.of(keys).contains(key)) {
                throw ProblemException.badRequest(
                        "The key " + key + " is unknown. The body takes " + String.join(", ", keys) + ".");
            }
        });
    }

    public String text(String key) {
        if (!json.path(key).isTextual()) {
            throw ProblemException.badRequest("The body must have " + key + ", as text.");
        }
        return json.path(key).asText();
    }

    /** Null if the key is left out, or null. */
    public @Nullable String optionalText(String key) {
        if (json.hasNonNull(key) && !json.path(key).isTextual()) {
            throw ProblemException.badRequest("The key " + key + " must be text, in quotes.");
        }
        return json.path(key).textValue();
    }

    /** Null if the key is left out. A null that is sent clears the value, and gives empty text. */
    public @Nullable String clearableText(String key) {
        return json.has(key) ? Objects.toString(optionalText(key), "") : null;
    }

    /** Null if the key is left out. */
    public @Nullable Boolean optionalFlag(String key) {
        if (json.has(key) && !json.path(key).isBoolean()) {
            throw ProblemException.badRequest("The key " + key + " must be true or false.");
        }
        return json.has(key) ? json.path(key).booleanValue() : null;
    }

    /** In the order given. Nothing if the key is left out. */
    public Optional<Set<String>> texts(String key) {
        JsonNode list = json.path(key);
        if (list.isMissingNode()) {
            return Optional.empty();
        }
        if (!list.isArray() || !list.valueStream().allMatch(JsonNode::isTextual)) {
            throw ProblemException.badRequest("The key " + key + " must be a list of texts.");
        }
        return Optional.of(
                list.valueStream().map(JsonNode::asText).collect(Collectors.toCollection(LinkedHashSet::new)));
    }

    /** Nothing if the key is left out, null or blank. */
    public Optional<Instant> time(String key) {
        JsonNode time = json.path(key);
        if (time.isMissingNode()
                || time.isNull()
                || (time.isTextual() && time.asText().isBlank())) {
            return Optional.empty();
        }
        try {
            return Optional.of(Parameters.time(time.asText()));
        } catch (Parameters.BadValueException e) {
            throw ProblemException.badRequest("The key " + key + " " + e.getMessage() + ".");
        }
    }
}
