/** MQTT connections on Paho. Start at {@link io.tagwell.mqtt.BrokerDefinition} and {@link io.tagwell.mqtt.MqttConnection}. */
@NullMarked
package io.tagwell.mqtt;

import org.jspecify.annotations.NullMarked;
