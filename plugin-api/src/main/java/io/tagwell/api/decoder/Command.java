package io.tagwell.api.decoder;

import io.tagwell.api.mqtt.Message;

/**
 * A message for a device, and the way to it.
 *
 * @param origin the {@link ReceivedMessage#origin()} of the device's messages
 */
public record Command(String origin, Message message) {}
