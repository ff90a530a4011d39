package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.http.AccessTokens;
import io.tagwell.http.ClientAuthentication;
import io.tagwell.http.Url;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads a {@code Microsoft.EventHubs} record: what is wrong with it, and what it comes to. */
final class EventHubsRecord {
    private static final int KAFKA_PORT = 9093;
    private static final Set<Integer> OTHER_PROTOCOLS_PORTS = Set.of(443, 5671);
    private static final Pattern HUB_NAME = Pattern.compile("[A-Za-z0-9](.*[A-Za-z0-9])?");

    /** The service may take 20 s over a request, and holds its answer back when it throttles. */
    private static final long SHORTEST_REQUEST_TIMEOUT_MILLIS = 21_000;

    /** Azure drops a connection that is idle for 240 s, without a word. */
    private static final String IDLE_MILLIS = "180000";

    private final Settings settings;

    EventHubsRecord(Settings settings) {
        this.settings = settings;
    }

    void validate(List<Subscription> subscriptions, Problems problems) {
        String entityPath = "";
        if (byConnectionString()) {
            Checks.required(
                    settings,
                    List.of(EventHubsKeys.CONNECTION_STRING),
                    "Required, unless AuthMode is ClientCredentials",
                    problems);
            if (has(EventHubsKeys.CONNECTION_STRING)) {
                Optional<ConnectionString> parsed =
                        problems.parsed(EventHubsKeys.CONNECTION_STRING.key(), this::connectionString);
                parsed.ifPresent(string ->
                        problems.parsed(EventHubsKeys.CONNECTION_STRING.key(), () -> server(string.endpoint())));
                entityPath = parsed.map(ConnectionString::entityPath).orElse("");
            }
        } else {
            checkClientCredentials(problems);
        }
        for (Subscription subscription : subscriptions) {
            checkEventHub(subscription, entityPath, problems);
        }
    }

    private void checkClientCredentials(Problems problems) {
        Checks.required(
                settings,
                List.of(
                        EventHubsKeys.NAMESPACE,
                        EventHubsKeys.TENANT_ID,
                        EventHubsKeys.CLIENT_ID,
                        EventHubsKeys.CLIENT_SECRET),
                "Required for ClientCredentials",
                problems);
        if (has(EventHubsKeys.NAMESPACE)) {
            problems.parsed(EventHubsKeys.NAMESPACE.key(), () -> server(text(EventHubsKeys.NAMESPACE)));
        }
        if (has(EventHubsKeys.TENANT_ID) && !text(EventHubsKeys.TENANT_ID).matches("[A-Za-z0-9][A-Za-z0-9.-]*")) {
            problems.error("TenantId", "Give the directory's id or its domain name");
        }
        problems.parsed(EventHubsKeys.AUTHORITY_HOST.key(), () -> Url.parse(text(EventHubsKeys.AUTHORITY_HOST)))
                .filter(Url::isExposed)
                .ifPresent(url -> problems.error(
                        "AuthorityHost", "The client's secret would cross the network unencrypted. Write https://."));
    }

    private static void checkEventHub(Subscription subscription, String entityPath, Problems problems) {
        Target.Addressing addressing = addressing(entityPath);
        String path = Checks.path(subscription, EventHubsKeys.EVENT_HUB);
        Checks.topic(subscription, addressing, EventHubsKeys.MAX_NAME_LENGTH, problems);
        Optional<String> fixed = addressing.fixedTopicOf(subscription);
        if (fixed.isEmpty()) {
            if (!entityPath.isEmpty()) {
                problems.warning(
                        path,
                        "The connection string reaches only " + entityPath + ": rows for another event hub will wait");
            }
        } else if (fixed.get().isEmpty()) {
            problems.error(path, "Required, unless the connection string has an EntityPath");
        } else if (!HUB_NAME.matcher(fixed.get()).matches()) {
            problems.error(path, "An event hub's name starts and ends with a letter or a digit");
        } else if (!entityPath.isEmpty() && !entityPath.equalsIgnoreCase(fixed.get())) {
            problems.error(path, "The connection string reaches only " + entityPath + ". Use one of the namespace.");
        }
    }

    Target target() {
        if (byConnectionString()) {
            ConnectionString string = connectionString();
            return target(
                    server(string.endpoint()),
                    new SignIn.Password("PLAIN", "$ConnectionString", string.text()),
                    string.entityPath());
        }
        Server server = server(text(EventHubsKeys.NAMESPACE));
        AccessTokens.Grant grant = new AccessTokens.Grant(
                Url.parse(text(EventHubsKeys.AUTHORITY_HOST))
                        .with(text(EventHubsKeys.TENANT_ID) + "/oauth2/v2.0/token"),
                text(EventHubsKeys.CLIENT_ID),
                text(EventHubsKeys.CLIENT_SECRET),
                // The Kafka endpoint wants a token for the namespace, not for the service as a whole.
                Optional.of("https://" + server.host() + "/.default"),
                ClientAuthentication.BODY);
        return target(server, new SignIn.Token(grant, Map.of()), "");
    }

    private Target target(Server server, SignIn signIn, String entityPath) {
        Duration timeout = settings.get(EventHubsKeys.SEND_TIMEOUT);
        Map<String, String> properties = Map.of(
                "linger.ms", "20",
                // A request of more than 1,046,528 bytes closes the connection.
                "max.request.size", "1000000",
                "batch.size", "500000",
                "buffer.memory", "33554432",
                // The Standard tier takes no compression.
                "compression.type", "none",
                "enable.idempotence", "true",
                "request.timeout.ms", Long.toString(Math.max(timeout.toMillis(), SHORTEST_REQUEST_TIMEOUT_MILLIS)),
                "connections.max.idle.ms", IDLE_MILLIS,
                "metadata.max.age.ms", IDLE_MILLIS,
                "metadata.max.idle.ms", IDLE_MILLIS);
        return new Target(
                Service.EVENT_HUBS,
                List.of(server),
                true,
                BrokerSettings.tls(settings, false),
                Optional.of(signIn),
                timeout,
                properties,
                addressing(entityPath));
    }

    /** From a namespace's name, its host or its endpoint. */
    private static Server server(String namespace) {
        Server given = Server.parse(
                namespace.matches("[A-Za-z0-9-]+") ? namespace + ".servicebus.windows.net" : namespace, KAFKA_PORT);
        return OTHER_PROTOCOLS_PORTS.contains(given.port()) ? new Server(given.host(), KAFKA_PORT) : given;
    }

    private static Target.Addressing addressing(String entityPath) {
        return new Target.Addressing(EventHubsKeys.EVENT_HUB, EventHubsKeys.PARTITION_KEY, entityPath);
    }

    private ConnectionString connectionString() {
        return ConnectionString.parse(text(EventHubsKeys.CONNECTION_STRING));
    }

    private boolean byConnectionString() {
        return settings.get(EventHubsKeys.AUTH_MODE) == EventHubsKeys.AuthMode.CONNECTION_STRING;
    }

    private boolean has(Setting<String> key) {
        return settings.given(key).isPresent();
    }

    private String text(Setting<String> key) {
        return settings.get(key).strip();
    }
}
