package io.tagwell.store.history;

import io.tagwell.api.value.Value;

/** A value at a time. In a chart, a null value is where the line breaks. */
public record Point(long timeMicros, Value value) {}
