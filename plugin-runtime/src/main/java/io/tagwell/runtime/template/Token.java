package io.tagwell.runtime.template;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * One {@code [source.field]} of a template.
 *
 * @param field a built-in field in lower case, or a property's name as typed
 * @param builtInOnly whether no property may stand in for the field, as after an {@code @}
 */
public record Token(Source source, String field, boolean builtInOnly) {
    private static final Set<String> IDENTITY_FIELDS = Set.of("uri", "name", "label");
    private static final Set<String> SUBSCRIPTION_FIELDS = Set.of("name", "branch", "domain");
    private static final Pattern LEVEL = Pattern.compile("[1-9][0-9]{0,3}");

    /** What a token asks. */
    public enum Source {
        SUBSCRIPTION,
        INSTANCE,
        TYPE,
        PROPERTY,
        TOPIC
    }

    /** Reads what stands between the brackets. */
    static Token parse(String text) {
        String[] parts = Arrays.stream(text.split("\\.", -1))
                .map(String::strip)
                .collect(Collectors.joining("."))
                .split("\\.", 2);
        if (parts.length < 2 || parts[1].isEmpty()) {
            throw fault(text, "a token is [source.field], and [[ is a literal bracket");
        }
        Source source = Arrays.stream(Source.values())
                .filter(known -> known.name().equalsIgnoreCase(parts[0]))
                .findFirst()
                .orElseThrow(() -> fault(text, "the sources are subscription, instance, type, property and topic"));
        boolean marked = parts[1].startsWith("@");
        String typed = marked ? parts[1].substring(1) : parts[1];
        String field = typed.toLowerCase(Locale.ROOT);
        if (marked && (source == Source.SUBSCRIPTION || source == Source.TOPIC || !IDENTITY_FIELDS.contains(field))) {
            throw fault(text, "@ goes only before the uri, name or label of an instance, type or property");
        }
        if (source == Source.INSTANCE) {
            return new Token(source, marked ? field : typed, marked);
        }
        if (source == Source.SUBSCRIPTION && !SUBSCRIPTION_FIELDS.contains(field)) {
            throw fault(text, "a subscription has name, branch and domain");
        }
        if (source == Source.TOPIC
                && !field.equals("path")
                && !LEVEL.matcher(field).matches()) {
            throw fault(text, "a topic has path, and levels counted from 1");
        }
        if ((source == Source.TYPE || source == Source.PROPERTY) && !IDENTITY_FIELDS.contains(field)) {
            throw fault(text, "a type or property has uri, name and label");
        }
        return new Token(source, field, true);
    }

    private static IllegalArgumentException fault(String text, String hint) {
        return new IllegalArgumentException("[" + text + "] is not a token: " + hint);
    }

    /** The {@code uri}, {@code name} or {@code label} that it means when no property stands in. */
    public Optional<String> identityField() {
        return Optional.of(field.toLowerCase(Locale.ROOT)).filter(IDENTITY_FIELDS::contains);
    }

    @Override
    public String toString() {
        String mark = source == Source.INSTANCE && builtInOnly ? "@" : "";
        return "[" + source.name().toLowerCase(Locale.ROOT) + "." + mark + field + "]";
    }
}
