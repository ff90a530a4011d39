package io.tagwell.broker.osgi;

import io.tagwell.broker.Broker;
import io.tagwell.broker.session.Exchange;
import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.Launch;
import java.io.IOException;
import java.time.Clock;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Runs the broker for as long as there is a hub. */
@Component(
        immediate = true,
        service = {})
public final class BrokerComponent {
    private final Hub hub;
    private final Broker broker;

    @Activate
    public BrokerComponent(@Reference Hub hub, @Reference Launch launch) throws IOException {
        this.hub = hub;
        Exchange.Services services =
                new Exchange.Services(hub.engine().brokerStorage(), hub.access(), hub.events(), Clock.systemUTC());
        try {
            broker = Broker.start(
                    services, hub.tls(), hub.configuration().snapshot().settings());
        } catch (IOException | RuntimeException e) {
            launch.abort(
                    e.getClass() == IOException.class
                            ? String.valueOf(e.getMessage())
                            : "The broker cannot start: " + e.getMessage());
            throw e;
        }
        hub.configuration().follow(snapshot -> broker.apply(snapshot.settings()));
        hub.setBroker(broker);
    }

    @Deactivate
    void stop() {
        hub.setBroker(null);
        broker.close();
    }
}
