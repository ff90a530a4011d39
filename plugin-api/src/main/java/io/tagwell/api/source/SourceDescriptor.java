package io.tagwell.api.source;

import io.tagwell.api.settings.Setting;
import java.util.List;

/**
 * What a type of source is called, and which keys its {@code config} takes.
 *
 * @param type the record's {@code type}, such as {@code MQTT}
 */
public record SourceDescriptor(String type, String displayName, List<Setting<?>> settings) {
    public SourceDescriptor {
        settings = List.copyOf(settings);
    }
}
