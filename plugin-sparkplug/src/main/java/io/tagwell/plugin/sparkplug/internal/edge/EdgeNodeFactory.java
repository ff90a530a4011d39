package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.settings.Problems;
import io.tagwell.mqtt.BrokerDefinition;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Component;

/** The destination type {@code Eclipse.SparkplugB}. */
@Component
public final class EdgeNodeFactory implements DestinationFactory {
    /** By record id: the broker whose turn is next. It outlives a node that fails, so the next one moves on. */
    private final Map<String, Integer> turns = new ConcurrentHashMap<>();

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor(
                "Eclipse.SparkplugB",
                "Sparkplug B edge node",
                EdgeSettings.ALL,
                List.of(EdgeSettings.DEVICE_ID),
                false);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        EdgeSettings.validate(setup, problems);
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) throws Exception {
        return EdgeNode.open(setup, context, new BrokerRing(setup.settings(), context, turns));
    }

    @Override
    public void check(DestinationSetup setup, DestinationContext context) throws Exception {
        for (BrokerDefinition broker : EdgeSettings.brokers(setup.settings())) {
            if (!broker.builtIn()) {
                broker.check(context, RemoteBroker.ROLE);
            }
        }
    }
}
