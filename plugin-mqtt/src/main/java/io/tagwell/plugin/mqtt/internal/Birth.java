package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.PluginContext;
import io.tagwell.api.Severity;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.ReasonCode;
import io.tagwell.mqtt.Welcome;

/** The message that announces a connection. */
final class Birth {
    private Birth() {}

    /** Publishes it, if there is one. A refusal is an event: it is no reason to hold up the data. */
    static void announce(BrokerDefinition broker, MqttConnection connection, Welcome welcome, PluginContext context)
            throws UnavailableException, InterruptedException {
        Message birth = broker.birth().orElse(null);
        if (birth != null) {
            ReasonCode answer = connection.await(connection.publish(welcome.fit(birth)), "the Birth message");
            if (answer.refused()) {
                context.event(
                        Severity.ERROR, "The broker refused the Birth message on " + birth.topic() + ": " + answer);
            }
        }
    }
}
