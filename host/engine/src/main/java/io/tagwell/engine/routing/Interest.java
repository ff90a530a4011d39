package io.tagwell.engine.routing;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.records.Facet;

/** Which records a reader wants. */
public record Interest(TopicFilter filter, Facet facet, TopicTest test) {
    public Interest(TopicFilter filter, Facet facet) {
        this(filter, facet, TopicTest.ALL);
    }
}
