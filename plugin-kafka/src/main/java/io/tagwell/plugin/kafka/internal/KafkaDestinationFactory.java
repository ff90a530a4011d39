package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.settings.Problems;
import org.osgi.service.component.annotations.Component;

/** Offers the type {@code Apache.Kafka}. No class of the Kafka client is loaded until one is opened or checked. */
@Component
public final class KafkaDestinationFactory implements DestinationFactory {
    private final RefusedRows refused = new RefusedRows();

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor(
                "Apache.Kafka", "Apache Kafka", KafkaKeys.DESTINATION, KafkaKeys.SUBSCRIPTION, true);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        new KafkaRecord(setup.settings()).validate(setup.subscriptions(), problems);
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) throws Exception {
        return KafkaDestination.open(
                new KafkaRecord(setup.settings()).target(), setup.subscriptions(), context, refused);
    }

    @Override
    public void check(DestinationSetup setup, DestinationContext context) throws Exception {
        KafkaDestination.check(new KafkaRecord(setup.settings()).target(), setup.subscriptions(), context);
    }
}
