package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.PluginContext;
import io.tagwell.api.SetupException;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Settings;
import io.tagwell.api.source.Source;
import io.tagwell.api.source.SourceContext;
import io.tagwell.api.source.SourceDescriptor;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.ConnectOptions;
import io.tagwell.mqtt.MqttConnection;
import io.tagwell.mqtt.Receiver;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The source type {@code MQTT}. */
@Component
public final class MqttSourceFactory implements SourceFactory {
    private final Wiring wiring;

    @Activate
    public MqttSourceFactory(@Reference Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    public SourceDescriptor descriptor() {
        return new SourceDescriptor(Keys.TYPE, "MQTT broker", Keys.source());
    }

    @Override
    public void validate(Settings settings, Problems problems) {
        BrokerDefinition broker = new BrokerDefinition(settings);
        if (broker.builtIn()) {
            problems.error(
                    "Broker",
                    "The hub already stores what is published to the built-in broker: a source would store it twice");
        } else {
            broker.validate(problems);
        }
        List<Settings> entries = settings.get(Keys.FILTERS);
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < entries.size(); i++) {
            String path = "Subscriptions:" + i + ":TopicFilter";
            try {
                String text = SourceFilter.of(entries.get(i)).text();
                if (!seen.add(text)) {
                    problems.error(path, "The filter '" + text + "' is listed twice");
                }
            } catch (IllegalArgumentException e) {
                problems.error(path, String.valueOf(e.getMessage()));
            }
        }
    }

    @Override
    public Source open(Settings settings, SourceContext context) {
        return MqttSource.start(settings, context, wiring);
    }

    @Override
    public void check(Settings settings, PluginContext context) throws Exception {
        ConnectOptions options =
                new BrokerDefinition(settings).options(context, MqttSource.ROLE).forCheck();
        try (MqttConnection connection = new MqttConnection(options.withMaxPacketBytes(0), Receiver.NONE)) {
            connection.connect();
            List<SourceFilter> trial = SourceFilter.allOf(settings).stream()
                    .map(SourceFilter::forCheck)
                    .toList();
            Optional<String> refusal = Grants.request(connection, trial).refusal();
            if (refusal.isPresent()) {
                throw new SetupException(refusal.get());
            }
        }
    }
}
