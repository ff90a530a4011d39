package io.tagwell.runtime.settings;

import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.runtime.template.TokenTemplate;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The checked values of a record. Two are equal when their values are, however those were spelt. Immutable. */
public final class BoundSettings implements Settings {
    /** What is shown in place of a secret. */
    public static final String MASK = "********";

    private final Map<String, Object> values;
    private final Set<String> secretKeys;
    private final Set<String> secrets;

    BoundSettings(Map<String, Object> values, Set<String> secretKeys, Set<String> secrets) {
        this.values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
        this.secretKeys = Set.copyOf(secretKeys);
        this.secrets = Set.copyOf(secrets);
    }

    @Override
    @SuppressWarnings("unchecked") // The binder stores under each key the type that its declaration promises.
    public <T> Optional<T> find(Setting<T> setting) {
        return Optional.ofNullable((T) values.get(setting.key()));
    }

    /** The templates among its own keys, by key. Those within groups are not listed. */
    public Map<String, TokenTemplate> templates() {
        Map<String, TokenTemplate> templates = new HashMap<>();
        values.forEach((key, value) -> {
            if (value instanceof TokenTemplate template) {
                templates.put(key, template);
            }
        });
        return Map.copyOf(templates);
    }

    /** The text of every secret, at any depth. None is empty. */
    public Set<String> secrets() {
        return secrets;
    }

    /** A message with each of these secrets masked. */
    public static String scrub(String message, Collection<String> secrets) {
        String scrubbed = message;
        // Longest first, or one secret that holds another would be left half shown.
        for (String secret : secrets.stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            scrubbed = scrubbed.replace(secret, MASK);
        }
        return scrubbed;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BoundSettings that && values.equals(that.values);
    }

    @Override
    public int hashCode() {
        return values.hashCode();
    }

    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + (secretKeys.contains(entry.getKey()) ? MASK : entry.getValue()))
                .collect(Collectors.joining(", ", "{", "}"));
    }
}
