package io.tagwell.api.decoder;

import io.tagwell.api.mqtt.Message;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A stored message, which the host hands to {@link Decoder#decode}. It is immutable, so the plugin may keep it and read
 * it on any thread, and no call fails.
 */
@ProviderType
public interface ReceivedMessage {
    Message message();

    /** When the hub took it, in microseconds since 1970. */
    long arrivalMicros();

    /** Where it came from: {@code built-in} for any client of that broker, {@code rest}, or {@code source:<id>}. */
    String origin();

    /** Whether it has only just arrived. Send no command because of one that has not. */
    boolean live();
}
