package io.tagwell.runtime.row;

import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.api.value.Value;
import io.tagwell.runtime.template.Token;
import io.tagwell.runtime.template.TokenTemplate;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A subscription in {@code Topic} mode: each matching topic is an instance, and its fields are the properties.
 *
 * @param templates by key: those among the destination's and the subscription's own settings
 */
public record TopicSubscription(
        String name, Selection selection, Settings settings, Map<String, TokenTemplate> templates)
        implements Subscription {
    public TopicSubscription {
        templates = Map.copyOf(templates);
    }

    @Override
    public Optional<TopicFilter> topicFilter() {
        return Optional.of(selection.filter());
    }

    @Override
    public boolean raw() {
        return selection.raw();
    }

    @Override
    public boolean manyInstances() {
        return selection.filter().levels().stream().anyMatch(level -> level.equals("+") || level.equals("#"));
    }

    @Override
    public Optional<String> resolve(Template template, String topic) {
        try {
            return Optional.of(((TokenTemplate) template).resolve(token -> valueOf(token, topic, field -> null)));
        } catch (UnresolvedTokenException needsValues) {
            return Optional.empty();
        }
    }

    /** Whether an address can depend on a topic's fields, and not on its name alone. */
    public boolean readsProperties() {
        return templates.values().stream().anyMatch(TokenTemplate::readsProperties);
    }

    /**
     * Resolves every template for a topic.
     *
     * @param fields the topic's values by field, null where it has none
     */
    public Map<String, String> addresses(String topic, Function<String, @Nullable Value> fields)
            throws UnresolvedTokenException {
        Map<String, String> resolved = new HashMap<>();
        for (Map.Entry<String, TokenTemplate> template : templates.entrySet()) {
            resolved.put(template.getKey(), template.getValue().resolve(token -> valueOf(token, topic, fields)));
        }
        return Map.copyOf(resolved);
    }

    private @Nullable String valueOf(Token token, String topic, Function<String, @Nullable Value> fields) {
        return switch (token.source()) {
            case SUBSCRIPTION ->
                switch (token.field()) {
                    case "branch" -> "main";
                    case "domain" -> "default";
                    default -> name;
                };
            case TYPE, PROPERTY -> "";
            case TOPIC -> token.field().equals("path") ? topic : level(topic, Integer.parseInt(token.field()));
            case INSTANCE -> instanceValue(token, topic, fields);
        };
    }

    private static @Nullable String level(String topic, int number) {
        String[] levels = topic.split("/", number + 1);
        return number <= levels.length ? levels[number - 1] : null;
    }

    private static @Nullable String instanceValue(Token token, String topic, Function<String, @Nullable Value> fields) {
        Value value = token.builtInOnly() ? null : fields.apply(token.field());
        if (value != null && !value.isNull()) {
            return value.toString();
        }
        return token.identityField()
                .map(field -> field.equals("uri") ? topic : topic.substring(topic.lastIndexOf('/') + 1))
                .orElse(null);
    }
}
