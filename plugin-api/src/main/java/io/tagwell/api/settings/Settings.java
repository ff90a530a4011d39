package io.tagwell.api.settings;

import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The checked values of a record, with defaults filled in and secrets readable. Values are found by a setting's key, so
 * a variant made with {@link Setting#withDefault} and its original give the same value.
 *
 * <p>The host makes it. It is immutable, so the plugin may read it on any thread. {@link #get} throws {@link
 * IllegalStateException} for a setting that has no value.
 */
@ProviderType
public interface Settings {
    /** The value, or nothing if the operator gave none and the declaration has no default. */
    <T> Optional<T> find(Setting<T> setting);

    /** The value of a setting that is required or has a default. */
    default <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new IllegalStateException(setting.key() + " has no value"));
    }

    /** The text of a setting, unless it is missing or blank. */
    default Optional<String> given(Setting<String> setting) {
        return find(setting).filter(text -> !text.isBlank());
    }
}
