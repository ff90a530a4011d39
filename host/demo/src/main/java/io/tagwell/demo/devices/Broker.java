package io.tagwell.demo.devices;

import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.Endpoint;
import java.time.Duration;

/** Where the devices dial, and what they sign in with. */
public record Broker(String host, int port, String username, String password) {
    private static final int KEEP_ALIVE_SECONDS = 30;
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    ConnectOptions optionsFor(String clientId) {
        return new ConnectOptions(
                new Endpoint(host, port, null, null, null),
                BrokerSettings.Version.V3_1_1,
                clientId,
                username,
                password,
                true,
                KEEP_ALIVE_SECONDS,
                TIMEOUT,
                null,
                Integer.MAX_VALUE);
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
