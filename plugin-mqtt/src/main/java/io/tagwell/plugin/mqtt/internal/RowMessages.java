package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.destination.DeliveryOptions;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Rejection;
import io.tagwell.api.destination.Row;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What a row is as an MQTT message. */
final class RowMessages {
    private static final Pattern SPARKPLUG_COMMAND = Pattern.compile("spBv1\\.0/[^/]*/[ND]CMD/");

    private RowMessages() {}

    static DeliveryOptions options(DestinationSetup setup) {
        Set<String> retaining = setup.subscriptions().stream()
                .filter(subscription -> subscription.settings().get(Keys.RETAIN))
                .map(Subscription::name)
                .collect(Collectors.toSet());
        return DeliveryOptions.DEFAULT.withMaxInFlight(4).withHeartbeats().withRemovals(Keys.TOPIC, retaining);
    }

    static Message of(Row row, Subscription subscription, DestinationContext context) {
        String topic = row.address(Keys.TOPIC);
        Qos qos = subscription.settings().get(Keys.QOS);
        if (row.kind() == RowKind.REMOVAL) {
            return new Message(topic, new byte[0], qos, !row.historical());
        }
        if (isSparkplugCommand(topic)) {
            // At a higher QoS the broker would queue it for a node that is away.
            return new Message(topic, context.json(row), Qos.AT_MOST_ONCE, false);
        }
        boolean present = !row.historical() && row.kind() != RowKind.HEARTBEAT;
        return new Message(
                topic,
                context.json(row),
                qos,
                present && subscription.settings().get(Keys.RETAIN));
    }

    static boolean isSparkplugCommand(String topic) {
        return topic.startsWith("spBv1.0/") && SPARKPLUG_COMMAND.matcher(topic).lookingAt();
    }

    static Rejection illegalTopic(int row, String fault) {
        return new Rejection(row, "Nothing can be published to this row's topic: " + fault);
    }
}
