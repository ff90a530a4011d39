package io.tagwell.runtime.row;

import io.tagwell.api.destination.Mode;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.settings.Template;
import io.tagwell.runtime.template.Token;
import io.tagwell.runtime.template.TokenTemplate;
import io.tagwell.runtime.template.UnresolvedTokenException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A subscription with its plugin's keys.
 *
 * @param templates by key: those among the destination's and the subscription's own settings
 */
public record BoundSubscription(
        String name, Selection selection, Settings settings, Map<String, TokenTemplate> templates)
        implements Subscription {
    public BoundSubscription {
        templates = Map.copyOf(templates);
    }

    /** What follows the last colon. */
    public static String shortName(String uri) {
        return uri.substring(uri.lastIndexOf(':') + 1);
    }

    @Override
    public Mode mode() {
        return selection.mode();
    }

    @Override
    public String branch() {
        return selection.branch();
    }

    @Override
    public String domain() {
        return selection.domain();
    }

    @Override
    public Optional<String> typeUri() {
        return unlessEmpty(selection.typeUri());
    }

    @Override
    public Optional<String> instanceUri() {
        return unlessEmpty(selection.instanceUri());
    }

    @Override
    public Optional<String> propertyUri() {
        return unlessEmpty(selection.propertyUri());
    }

    private static Optional<String> unlessEmpty(String uri) {
        return uri.isEmpty() ? Optional.empty() : Optional.of(uri);
    }

    @Override
    public Optional<TopicFilter> topicFilter() {
        return Optional.ofNullable(selection.filter());
    }

    @Override
    public boolean raw() {
        return selection.raw();
    }

    @Override
    public boolean emitFullRow() {
        return selection.emitFullRow();
    }

    @Override
    public boolean includeWatermarks() {
        return selection.includeWatermarks();
    }

    @Override
    public boolean manyInstances() {
        return topicFilter()
                .map(filter -> filter.levels().contains("+") || filter.levels().contains("#"))
                .orElse(mode() == Mode.TYPE || mode() == Mode.TYPE_PROPERTY);
    }

    @Override
    public Optional<String> resolve(Template template, String topic) {
        if (mode() != Mode.TOPIC && template.variesByInstance()) {
            return Optional.empty();
        }
        try {
            Subject subject = Subject.ofTopic(topic, field -> null);
            return Optional.of(((TokenTemplate) template).resolve(token -> valueOf(token, subject)));
        } catch (UnresolvedTokenException needsValues) {
            return Optional.empty();
        }
    }

    /** Whether an address can depend on an instance's values, and not on its identity alone. */
    public boolean readsProperties() {
        return templates.values().stream().anyMatch(TokenTemplate::readsProperties);
    }

    /** Resolves every template, by key. A record key that cannot be resolved is left out. */
    public Map<String, String> addresses(Subject subject, TokenTemplate.Listener listener)
            throws UnresolvedTokenException {
        Map<String, String> resolved = new HashMap<>();
        for (Map.Entry<String, TokenTemplate> template : templates.entrySet()) {
            try {
                resolved.put(
                        template.getKey(), template.getValue().resolve(token -> valueOf(token, subject), listener));
            } catch (UnresolvedTokenException e) {
                if (!template.getValue().isKey()) {
                    throw e;
                }
            }
        }
        return Map.copyOf(resolved);
    }

    private @Nullable String valueOf(Token token, Subject subject) {
        return switch (token.source()) {
            case SUBSCRIPTION ->
                switch (token.field()) {
                    case "branch" -> branch();
                    case "domain" -> domain();
                    default -> name;
                };
            case TYPE -> identity(token, selection.typeUri(), shortName(selection.typeUri()), subject);
            case PROPERTY -> identity(token, selection.propertyUri(), shortName(selection.propertyUri()), subject);
            case TOPIC -> topicPart(subject.topic(), token.field());
            case INSTANCE -> instanceValue(token, subject);
        };
    }

    private static @Nullable String topicPart(@Nullable String topic, String part) {
        if (topic == null || part.equals("path")) {
            return topic;
        }
        int number = Integer.parseInt(part);
        String[] levels = topic.split("/", number + 1);
        return number <= levels.length ? levels[number - 1] : null;
    }

    private @Nullable String instanceValue(Token token, Subject subject) {
        String uri = subject.uri();
        if (uri == null) {
            return null;
        }
        if (!token.builtInOnly() && subject.declares(token.field())) {
            return subject.value(token.field());
        }
        return identity(
                token, uri, mode() == Mode.TOPIC ? uri.substring(uri.lastIndexOf('/') + 1) : shortName(uri), subject);
    }

    private static @Nullable String identity(Token token, String uri, String name, Subject subject) {
        return switch (token.identityField().orElse("")) {
            case "uri" -> uri;
            case "name" -> name;
            case "label" -> Objects.requireNonNullElse(subject.label(token.source()), name);
            default -> null;
        };
    }
}
