package io.tagwell.plugin.kafka.internal;

import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Escaping;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Spelled;
import io.tagwell.api.settings.Template;
import java.time.Duration;
import java.util.List;

/** The settings of {@code Microsoft.EventHubs}. Which are required depends on {@code AuthMode}. */
final class EventHubsKeys {
    enum AuthMode implements Spelled {
        CONNECTION_STRING,
        CLIENT_CREDENTIALS;

        @Override
        public List<String> spellings() {
            return this == CONNECTION_STRING
                    ? List.of("ConnectionString")
                    : List.of("ClientCredentials", "Entra", "EntraId", "ServicePrincipal");
        }
    }

    static final int MAX_NAME_LENGTH = 256;

    static final Setting<AuthMode> AUTH_MODE = Setting.choice("AuthMode", AuthMode.class)
            .withDefault(AuthMode.CONNECTION_STRING)
            .help("A shared access policy's connection string, or the client credentials of an Entra application"
                    + " with the role Azure Event Hubs Data Sender.");
    static final Setting<String> CONNECTION_STRING = Setting.text("ConnectionString")
            .secret()
            .address()
            .help("Of a policy that may Send, as the Azure portal shows it. One with SharedAccessSignature, or for"
                    + " the emulator, is refused.");
    static final Setting<String> NAMESPACE =
            Setting.text("Namespace").address().help("Required for client credentials: the namespace's name or host.");
    static final Setting<String> TENANT_ID =
            Setting.text("TenantId").address().help("Required for client credentials: the application's directory.");
    static final Setting<String> CLIENT_ID =
            Setting.text("ClientId").help("Required for client credentials: the application.");
    static final Setting<String> CLIENT_SECRET =
            Setting.text("ClientSecret").secret().help("Required for client credentials: its secret's value.");
    static final Setting<String> AUTHORITY_HOST = Setting.text("AuthorityHost")
            .advanced()
            .address()
            .withDefault("https://login.microsoftonline.com")
            .help("Entra's address. In a national cloud, give its own, and Namespace as a host. http:// is"
                    + " refused, except on this machine.");
    static final Setting<Duration> SEND_TIMEOUT = Setting.duration(
                    "SendTimeout", Duration.ofSeconds(1), Duration.ofMinutes(15))
            .advanced()
            .withDefault(Duration.ofSeconds(30))
            .help("How long an event may go unacknowledged before the hub reconnects. Rows are never given up.");

    static final Setting<Template> EVENT_HUB = Setting.template("EventHub", Escaping.NAME, "")
            .cutAt(MAX_NAME_LENGTH)
            .help("It must exist. It may have tokens, and is cut at 256 characters. By default the connection"
                    + " string's EntityPath.");
    static final Setting<Template> PARTITION_KEY = Setting.keyTemplate("PartitionKey", "[instance.@uri]")
            .help("Chooses the event's partition. It may have tokens.");

    static final List<Setting<?>> DESTINATION = List.of(
            AUTH_MODE,
            CONNECTION_STRING,
            NAMESPACE,
            TENANT_ID,
            CLIENT_ID,
            CLIENT_SECRET,
            AUTHORITY_HOST,
            SEND_TIMEOUT,
            BrokerSettings.CA_CERTIFICATE);
    static final List<Setting<?>> SUBSCRIPTION = List.of(EVENT_HUB, PARTITION_KEY);

    private EventHubsKeys() {}
}
