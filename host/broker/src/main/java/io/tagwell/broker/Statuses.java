package io.tagwell.broker;

import io.tagwell.broker.net.Endpoint;
import io.tagwell.engine.broker.BrokerStatus;
import io.tagwell.engine.config.HubSettings;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sums the broker up. */
final class Statuses {
    private Statuses() {}

    static BrokerStatus of(
            HubSettings.Broker settings,
            List<Endpoint> open,
            BrokerStatus.Load load,
            @Nullable Instant certificateExpires,
            @Nullable String warning) {
        BrokerStatus.Verdict verdict;
        String summary;
        if (!settings.enabled()) {
            verdict = BrokerStatus.Verdict.OFF;
            summary = "Turned off by Broker:Enabled.";
        } else if (open.isEmpty()) {
            verdict = BrokerStatus.Verdict.DOWN;
            summary = Objects.requireNonNullElse(warning, "No listener is open.");
        } else if (certificateExpires == null || open.stream().noneMatch(Endpoint::tls)) {
            verdict = BrokerStatus.Verdict.NOT_ENCRYPTED;
            summary = "Passwords and values travel in the clear. Tls:Enabled turns on encryption.";
        } else {
            verdict = BrokerStatus.Verdict.HEALTHY;
            summary = "One broker on this machine · " + load.clients() + (load.clients() == 1 ? " device" : " devices")
                    + " connected · topic permissions enforced on every connect, publish and subscribe";
        }
        List<BrokerStatus.Listener> listeners = open.stream()
                .map(each -> new BrokerStatus.Listener(
                        each.scheme(), each.host(), each.port(), publicPort(each, settings.publicPorts()), each.tls()))
                .toList();
        return new BrokerStatus(verdict, summary, warning, listeners, certificateExpires, load);
    }

    private static int publicPort(Endpoint endpoint, HubSettings.PublicPorts ports) {
        Integer given = endpoint.webSocket() ? ports.webSocketPort() : endpoint.tls() ? ports.tlsPort() : ports.port();
        return given != null ? given : endpoint.port();
    }
}
