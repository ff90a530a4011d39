package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.settings.Problems;
import org.osgi.service.component.annotations.Component;

/** Offers the type {@code Microsoft.EventHubs}, through a namespace's Kafka endpoint. */
@Component
public final class EventHubsDestinationFactory implements DestinationFactory {
    private final RefusedRows refused = new RefusedRows();

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor(
                "Microsoft.EventHubs", "Azure Event Hubs", EventHubsKeys.DESTINATION, EventHubsKeys.SUBSCRIPTION, true);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        new EventHubsRecord(setup.settings()).validate(setup.subscriptions(), problems);
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) throws Exception {
        return KafkaDestination.open(
                new EventHubsRecord(setup.settings()).target(), setup.subscriptions(), context, refused);
    }

    @Override
    public void check(DestinationSetup setup, DestinationContext context) throws Exception {
        KafkaDestination.check(new EventHubsRecord(setup.settings()).target(), setup.subscriptions(), context);
    }
}
