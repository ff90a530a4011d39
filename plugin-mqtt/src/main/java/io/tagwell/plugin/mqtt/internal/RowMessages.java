package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;

/** What a row is as an MQTT message. */
final class RowMessages {
    static final DeliveryOptions PIPELINED = DeliveryOptions.DEFAULT.withMaxInFlight(4);

    private RowMessages() {}

    static Message of(Row row, Subscription subscription, DestinationContext context) {
        String topic = row.address(Keys.TOPIC);
        Qos qos = subscription.settings().get(Keys.QOS);
        if (row.kind() == RowKind.REMOVAL) {
            return new Message(topic, new byte[0], qos, !row.historical());
        }
        byte[] payload = row.kind() == RowKind.VALUES ? context.json(row) : row.payload();
        return new Message(topic, payload, qos, subscription.settings().get(Keys.RETAIN) && !row.historical());
    }

    static Rejection illegalTopic(int row, String fault) {
        return new Rejection(row, "Nothing can be published to this row's topic: " + fault);
    }
}
