package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.destination.Destination;
import io.tagwell.api.destination.DestinationContext;
import io.tagwell.api.destination.DestinationDescriptor;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.destination.DestinationSetup;
import io.tagwell.api.destination.Subscription;
import io.tagwell.api.mqtt.BrokerSettings;
import io.tagwell.api.settings.Problems;
import io.tagwell.api.settings.Template;
import io.tagwell.mqtt.BrokerDefinition;
import io.tagwell.mqtt.WireText;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The destination type {@code MQTT}. */
@Component
public final class MqttDestinationFactory implements DestinationFactory {
    private final Wiring wiring;

    @Activate
    public MqttDestinationFactory(@Reference Wiring wiring) {
        this.wiring = wiring;
    }

    @Override
    public DestinationDescriptor descriptor() {
        return new DestinationDescriptor(
                Keys.TYPE, "MQTT broker", Keys.destination(), List.of(Keys.TOPIC, Keys.QOS, Keys.RETAIN), true);
    }

    @Override
    public void validate(DestinationSetup setup, Problems problems) {
        BrokerDefinition broker = new BrokerDefinition(setup.settings());
        broker.validate(problems);
        if (broker.builtIn()
                && (broker.birth().isPresent()
                        || setup.settings().find(BrokerSettings.WILL).isPresent())) {
            problems.warning("Broker", "There is no connection to the built-in broker, so Birth and Will are not sent");
        }
        for (Subscription subscription : setup.subscriptions()) {
            validateTopic(subscription, problems);
        }
    }

    private static void validateTopic(Subscription subscription, Problems problems) {
        String path = "Subscriptions:" + subscription.name() + ":Topic";
        Template topic = subscription.settings().get(Keys.TOPIC);
        String literal = topic.literalText();
        Optional<String> fault = literal.isEmpty() ? Optional.empty() : WireText.topicFault(literal);
        if (fault.isPresent()) {
            problems.error(path, "Nothing can be published to '" + topic.text() + "': " + fault.get());
        } else if (subscription.manyInstances() && !topic.variesByInstance()) {
            problems.warning(
                    path,
                    "The subscription has many instances, but all are published to '" + topic.text() + "': add "
                            + (subscription.topicFilter().isPresent() ? "[topic.path]" : "[instance.uri]")
                            + " to give each a topic of its own");
        }
    }

    @Override
    public Destination open(DestinationSetup setup, DestinationContext context) throws Exception {
        return new BrokerDefinition(setup.settings()).builtIn()
                ? new BuiltInDestination(setup, context)
                : MqttDestination.open(setup, context, wiring);
    }

    @Override
    public void check(DestinationSetup setup, DestinationContext context) throws Exception {
        BrokerDefinition broker = new BrokerDefinition(setup.settings());
        if (!broker.builtIn()) {
            broker.check(context, MqttDestination.ROLE);
            wiring.verify(MqttDestination.outlet(setup, context));
        }
    }
}
