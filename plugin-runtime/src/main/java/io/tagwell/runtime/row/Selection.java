package io.tagwell.runtime.row;

import io.tagwell.api.mqtt.TopicFilter;

/** The host's own keys of a {@code Topic} subscription: which rows there are. Known with or without the plugin. */
public record Selection(TopicFilter filter, boolean raw, boolean emitFullRow, boolean includeWatermarks) {}
