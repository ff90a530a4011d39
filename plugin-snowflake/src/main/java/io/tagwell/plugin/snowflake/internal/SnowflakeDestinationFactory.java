package io.tagwell.plugin.snowflake.internal;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.settings.Problems;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** Offers the type {@code Snowflake.SnowpipeStreaming}. */
@Component
public final class SnowflakeDestinationFactory implements DestinationFactory {
    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor(
                "Snowflake.SnowpipeStreaming", "Snowflake", Keys.DESTINATION, Keys.SUBSCRIPTION, false);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        Keys.validate(setup, problems);
    }

    /** Signs in and asks after each pipe. Channels are opened only by rows, so a check shuts no running writer out. */
    @Override
    public Destination open(DestinationSetup setup, DestinationContext context)
            throws SetupException, UnavailableException {
        StreamingApi api = new StreamingApi(setup.settings(), context);
        try {
            for (Pipe pipe : setup.subscriptions().stream()
                    .map(each -> Pipe.of(setup.settings(), each))
                    .distinct()
                    .toList()) {
                api.statuses(pipe, List.of("TAGWELL"));
            }
        } catch (SetupException | UnavailableException | RuntimeException e) {
            api.close();
            throw e;
        }
        return new SnowflakeDestination(setup.settings(), context, api);
    }
}
