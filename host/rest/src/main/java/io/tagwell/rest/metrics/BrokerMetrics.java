package io.tagwell.rest.metrics;

import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.tagwell.engine.broker.BrokerCounter;
import io.tagwell.engine.broker.BrokerStatus;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The built-in broker's part of a scrape. */
final class BrokerMetrics {
    private static final String PREFIX = "tagwell_broker_";

    private BrokerMetrics() {}

    static void register(BrokerStatus status, PrometheusRegistry registry) {
        BrokerStatus.Load load = status.load();
        gauge("listeners", "Open ports.", status.listeners().size(), registry);
        gauge("clients", "Connected clients.", load.clients(), registry);
        gauge("max_clients", "The limit on connected clients.", load.maxClients(), registry);
        gauge("sessions_away", "Saved sessions whose device is not connected.", load.sessionsAway(), registry);
        gauge("retained_messages", "Retained messages.", load.retainedMessages(), registry);
        gauge("retained_bytes", "The size of the retained messages.", load.retainedBytes(), registry);
        Instant expires = status.certificateExpires();
        if (expires != null) {
            gauge(
                    "certificate_expiry_timestamp_seconds",
                    "When the TLS certificate expires.",
                    expires.getEpochSecond(),
                    registry);
        }
        load.counters().entrySet().stream()
                .collect(Collectors.groupingBy(count -> count.getKey().family()))
                .forEach((family, counts) -> counter(family, counts, registry));
    }

    private static void counter(
            BrokerCounter.Family family, List<Map.Entry<BrokerCounter, Long>> counts, PrometheusRegistry registry) {
        boolean labelled = !counts.get(0).getKey().reason().isEmpty();
        CounterWithCallback.builder()
                .name(PREFIX + family.name().toLowerCase(Locale.ROOT))
                .help(family.help() + ".")
                .labelNames(labelled ? new String[] {"reason"} : new String[0])
                .callback(out -> counts.forEach(count -> out.call(
                        count.getValue().doubleValue(),
                        labelled ? new String[] {count.getKey().reason()} : new String[0])))
                .register(registry);
    }

    private static void gauge(String name, String help, long value, PrometheusRegistry registry) {
        GaugeWithCallback.builder()
                .name(PREFIX + name)
                .help(help)
                .callback(out -> out.call((double) value))
                .register(registry);
    }
}
