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
    private static final String PROBE_CHANNEL = "TAGWELL-PROBE";

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor(
                "Snowflake.SnowpipeStreaming", "Snowflake", Keys.DESTINATION, Keys.SUBSCRIPTION, false);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        Keys.validate(setup, problems);
    }

    /** Signs in and asks after each pipe. Only rows open their channels, so a check shuts no running writer out. */
    @Override
    public Destination open(DestinationSetup setup, DestinationContext context)
            throws SetupException, UnavailableException {
        StreamingApi api = new StreamingApi(setup.settings(), context);
        try {
            for (Pipe pipe : setup.subscriptions().stream()
                    .map(each -> Pipe.of(setup.settings(), each))
                    .distinct()
                    .toList()) {
                probe(api, pipe);
            }
        } catch (SetupException | UnavailableException | RuntimeException e) {
            api.close();
            throw e;
        }
        return new SnowflakeDestination(setup.settings(), context, api);
    }

    private static void probe(StreamingApi api, Pipe pipe) throws SetupException, UnavailableException {
        try {
            api.statuses(pipe, List.of(PROBE_CHANNEL));
        } catch (SetupException missing) {
            if (!pipe.isDefault()) {
                throw missing;
            }
            ChannelId channel = new ChannelId(pipe, PROBE_CHANNEL);
            api.open(channel).status().requireHealthy(channel);
        }
    }
}
