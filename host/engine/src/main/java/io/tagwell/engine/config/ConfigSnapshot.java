package io.tagwell.engine.config;

import java.util.List;

/**
 * The configuration in force.
 *
 * @param recordsKnown false while no {@code bridge.config} has parsed since the start. A record that is not listed has
 *     then not been deleted.
 * @param fileErrors what keeps a file, or a part of {@code settings.config}, from being in force
 */
public record ConfigSnapshot(
        HubSettings settings,
        List<SourceConfig> sources,
        List<DestinationConfig> destinations,
        boolean recordsKnown,
        List<String> fileErrors) {
    /** The same with every source and destination disabled. Those that were not show the reason. */
    public ConfigSnapshot stopped(String reason) {
        return new ConfigSnapshot(
                settings,
                sources.stream().map(source -> source.stopped(reason)).toList(),
                destinations.stream()
                        .map(destination -> destination.stopped(reason))
                        .toList(),
                recordsKnown,
                fileErrors);
    }
}
