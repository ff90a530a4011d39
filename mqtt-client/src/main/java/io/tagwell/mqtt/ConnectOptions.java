package io.tagwell.mqtt;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.mqtt.BrokerSettings.Version;
import io.tagwell.api.mqtt.Message;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Everything about one connection. Make new options for each connect that needs a fresh will.
 *
 * @param keepAliveSeconds 0 never tests the connection
 * @param timeout for connecting, and again for each answer that is awaited
 * @param maxPacketBytes larger messages are skipped, as are payloads that the hub would not take
 */
public record ConnectOptions(
        Endpoint endpoint,
        Version version,
        String clientId,
        @Nullable String username,
        @Nullable String password,
        boolean cleanSession,
        int keepAliveSeconds,
        Duration timeout,
        @Nullable Message will,
        int maxPacketBytes) {
    private static final int CHECK_ID_BYTES = 17;

    public ConnectOptions withWill(@Nullable Message message) {
        return with(clientId, cleanSession, message, maxPacketBytes);
    }

    public ConnectOptions withCleanSession() {
        return with(clientId, true, will, maxPacketBytes);
    }

    public ConnectOptions withMaxPacketBytes(int bytes) {
        return with(clientId, cleanSession, will, bytes);
    }

    /** For a trial that leaves the live session alone: another id, within the 23 bytes that every broker takes. */
    public ConnectOptions forCheck() {
        String start = clientId.substring(0, Math.min(clientId.length(), CHECK_ID_BYTES + 1));
        while (start.getBytes(UTF_8).length > CHECK_ID_BYTES) {
            start = start.substring(0, start.offsetByCodePoints(start.length(), -1));
        }
        return with(start + (clientId.equals(start + "-check") ? "-trial" : "-check"), true, null, maxPacketBytes);
    }

    private ConnectOptions with(String id, boolean clean, @Nullable Message message, int bytes) {
        return new ConnectOptions(
                endpoint, version, id, username, password, clean, keepAliveSeconds, timeout, message, bytes);
    }

    @Override
    public String toString() {
        return clientId + " at " + endpoint;
    }
}
