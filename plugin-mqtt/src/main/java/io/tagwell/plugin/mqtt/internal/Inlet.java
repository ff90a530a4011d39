package io.tagwell.plugin.mqtt.internal;

import java.util.List;

/** What a source reads, and as whom. */
record Inlet(String id, BrokerAddress broker, String clientId, List<SourceFilter> filters) {
    boolean reads(BrokerAddress where, String topic) {
        return broker.sameAs(where)
                && filters.stream().anyMatch(filter -> filter.topics().matches(topic));
    }
}
