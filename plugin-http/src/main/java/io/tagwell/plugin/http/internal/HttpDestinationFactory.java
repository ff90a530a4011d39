package io.tagwell.plugin.http.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.settings.Problems;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Component;

/** Offers the type {@code IETF.Http}. */
@Component
public final class HttpDestinationFactory implements DestinationFactory {
    private record Remembered(DestinationSetup setup, Memory memory) {}

    private final Map<String, Remembered> byDestination = new ConcurrentHashMap<>();

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor("IETF.Http", "HTTP / Webhook", Keys.DESTINATION, Keys.SUBSCRIPTION, true);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        Validation.run(setup, problems);
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context)
            throws SetupException, UnavailableException {
        // What landed at the old address has not landed at a new one.
        Remembered remembered = byDestination.merge(
                context.id(),
                new Remembered(setup, new Memory()),
                (old, fresh) -> old.setup().equals(setup) ? old : fresh);
        HttpDestination destination = new HttpDestination(setup, context, remembered.memory());
        try {
            destination.knock();
        } catch (UnavailableException e) {
            destination.close();
            throw e;
        }
        return destination;
    }

    @Override
    public void check(DestinationSetup setup, DestinationContext context) throws SetupException, UnavailableException {
        try (HttpDestination destination = new HttpDestination(setup, context, new Memory())) {
            destination.check();
        }
    }
}
