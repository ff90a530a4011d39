package io.tagwell.benchmarks.discard;

import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Template;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.osgi.service.component.annotations.Component;

/** A destination that confirms every full row of four cells and keeps nothing, so that only the hub's own work counts. */
@Component
public final class DiscardFactory implements DestinationFactory {
    private static final int CELLS = 4;
    private static final Setting<Template> ADDRESS =
            Setting.template("Address", Escaping.MQTT_TOPIC, "out/[instance.@uri]");

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor("Discard", "Discard", List.of(), List.of(ADDRESS), false);
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) {
        return new Destination() {
            @Override
            public CompletionStage<WriteResult> write(Batch batch) throws SetupException {
                for (Row row : batch) {
                    if (row.cellCount() != CELLS || row.address(ADDRESS).isEmpty()) {
                        throw new SetupException("Not a full row: " + row.instance());
                    }
                }
                return CompletableFuture.completedFuture(WriteResult.accepted());
            }

            @Override
            public DeliveryOptions options() {
                return DeliveryOptions.DEFAULT.withMaxInFlight(4);
            }

            @Override
            public void close() {}
        };
    }
}
