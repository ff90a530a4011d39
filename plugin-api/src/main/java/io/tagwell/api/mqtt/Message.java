package io.tagwell.api.mqtt;

/**
 * A payload on a topic. The payload is not copied: nobody changes the array once it is in a message.
 *
 * @param retained from a source: the broker sent it from its retained store on subscribing, so it may be a repeat.
 *     To a broker: keep it for later subscribers.
 */
public record Message(String topic, byte[] payload, Qos qos, boolean retained) {
    /** The largest payload that the hub takes. */
    public static final int MAX_PAYLOAD_BYTES = 16 << 20;

    /** For a source that knows nothing of MQTT: at least once, and not retained. */
    public static Message of(String topic, byte[] payload) {
        return new Message(topic, payload, Qos.AT_LEAST_ONCE, false);
    }
}
