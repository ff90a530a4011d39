package io.tagwell.rest.osgi;

import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.server.RestServer;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Does not wait for the hub, so that Jersey and the engine start side by side. A process has one hub in its life. */
@Component(
        immediate = true,
        service = {})
public final class RestComponent {
    private final RestServer server;

    @Activate
    public RestComponent(@Reference Launch launch, @Reference Deployment deployment) {
        server = new RestServer(launch, deployment);
    }

    @Reference(cardinality = ReferenceCardinality.OPTIONAL, policy = ReferencePolicy.DYNAMIC)
    void setHub(Hub hub) {
        server.serve(hub);
    }

    void unsetHub(Hub hub) {
        stop();
    }

    @Deactivate
    void stop() {
        server.close();
    }
}
