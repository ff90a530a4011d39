package io.tagwell.engine.config;

import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.SourceFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record of the {@code sources} map, checked against the plugins that are loaded.
 *
 * @param binding null if the plugin is absent or the record is faulty
 * @param error every fault of the record, or null
 */
public record SourceConfig(
        String id,
        String name,
        String type,
        boolean enabled,
        @Nullable Binding binding,
        @Nullable String error,
        List<String> warnings) {
    /** All that a running source depends on: equal bindings need no restart. */
    public record Binding(SourceFactory factory, Settings settings) {}

    SourceConfig stopped(String reason) {
        return enabled
                ? new SourceConfig(id, name, type, false, binding, error == null ? reason : error, warnings)
                : this;
    }
}
