package io.tagwell.plugin.sparkplug.internal.host;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Setting;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.Source;
import io.tagwell.api.source.SourceContext;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.Receiver;
import io.tagwell.plugin.sparkplug.internal.wire.SparkplugTopic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.osgi.service.component.annotations.Component;

/** The source type {@code Eclipse.SparkplugB}. */
@Component
public final class SparkplugSourceFactory implements SourceFactory {
    static final Setting<String> HOST_ID = Setting.text("HostId")
            .help("Makes the hub the primary host application of this name. Without it, no STATE is published.");
    static final Setting<List<String>> GROUPS =
            Setting.textList("Groups").help("The groups to read. With none, all are.");
    static final Setting<Duration> RECONNECT_PERIOD = Setting.duration(
                    "ReconnectPeriod", Duration.ofSeconds(1), Duration.ofDays(1))
            .advanced()
            .withDefault(Duration.ofSeconds(5))
            .help("The wait before reconnecting.");

    @Override
    public SourceDescriptor descriptor() {
        List<Setting<?>> keys = new ArrayList<>(BrokerDefinition.KEYS);
        keys.addAll(List.of(HOST_ID, GROUPS, RECONNECT_PERIOD));
        return new SourceDescriptor(SparkplugSettings.FORMAT, "Sparkplug B host application", keys);
    }

    @Override
    public void validate(Settings settings, Problems problems) {
        BrokerDefinition broker = new BrokerDefinition(settings);
        if (broker.builtIn()) {
            problems.error(
                    "Broker",
                    "The hub already reads the built-in broker. To be its primary host, set Sparkplug:HostId in the settings");
        } else {
            broker.validate(problems);
        }
        SparkplugSource.hostId(settings)
                .flatMap(SparkplugTopic::idFault)
                .ifPresent(fault -> problems.error("HostId", "Not a host's ID: " + fault));
        List<String> groups = settings.get(GROUPS);
        for (int i = 0; i < groups.size(); i++) {
            String path = "Groups:" + i;
            SparkplugTopic.idFault(groups.get(i).strip())
                    .ifPresent(fault -> problems.error(path, "Not a group's ID: " + fault));
        }
        if (!settings.get(BrokerSettings.CLEAN_SESSION)) {
            problems.warning("CleanSession", "A Sparkplug host always has a clean session");
        }
        for (Setting<Settings> notice : List.of(BrokerSettings.BIRTH, BrokerSettings.WILL)) {
            settings.find(notice)
                    .ifPresent(given -> problems.warning(
                            notice.key(), notice + " is not sent: a Sparkplug host has its STATE instead"));
        }
    }

    @Override
    public Source open(Settings settings, SourceContext context) {
        return SparkplugSource.start(settings, context);
    }

    @Override
    public void check(Settings settings, PluginContext context)
            throws SetupException, UnavailableException, InterruptedException {
        ConnectOptions options = new BrokerDefinition(settings)
                .options(context, SparkplugSource.ROLE)
                .forCheck();
        try (MqttConnection connection = new MqttConnection(options.withMaxPacketBytes(0), Receiver.NONE)) {
            connection.connect();
            SparkplugSource.subscribe(connection, settings);
        }
    }
}
