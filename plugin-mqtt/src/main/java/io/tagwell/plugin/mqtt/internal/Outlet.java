package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.destination.Subscription;
import java.util.List;

/** What a destination publishes, and as whom. */
record Outlet(String id, BrokerAddress broker, String clientId, List<Subscription> subscriptions) {}
