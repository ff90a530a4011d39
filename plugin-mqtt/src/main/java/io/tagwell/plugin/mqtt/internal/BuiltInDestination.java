package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.WriteResult;
import io.tagwell.api.mqtt.Message;
import io.tagwell.mqtt.WireText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Publishes to the hub's own broker, which never delivers a message back into the hub. */
final class BuiltInDestination implements Destination {
    private final DestinationContext context;
    private final DeliveryOptions options;

    BuiltInDestination(DestinationSetup setup, DestinationContext context) {
        options = RowMessages.options(setup);
        this.context = context;
    }

    @Override
    public DeliveryOptions options() {
        return options;
    }

    @Override
    public CompletionStage<WriteResult> write(Batch batch) {
        List<Rejection> rejections = new ArrayList<>();
        List<CompletableFuture<Void>> stored = new ArrayList<>();
        for (int i = 0; i < batch.size(); i++) {
            Message message = RowMessages.of(batch.row(i), batch.subscription(), context);
            Optional<String> fault = WireText.topicFault(message.topic());
            if (fault.isPresent()) {
                rejections.add(RowMessages.illegalTopic(i, fault.get()));
            } else if (message.payload().length > Message.MAX_PAYLOAD_BYTES) {
                rejections.add(new Rejection(i, "The row is over the limit of 16 MiB a message"));
            } else {
                stored.add(context.builtInBroker().publish(message).toCompletableFuture());
            }
        }
        return CompletableFuture.allOf(stored.toArray(CompletableFuture[]::new))
                .thenApply(done -> WriteResult.acceptedExcept(rejections));
    }

    @Override
    public void close() {}
}
