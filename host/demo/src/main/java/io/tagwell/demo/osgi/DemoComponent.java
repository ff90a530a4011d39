package io.tagwell.demo.osgi;

import io.tagwell.demo.Demo;
import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Launch;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Runs the demo for as long as there is a hub. The launcher installs this bundle only for {@code --demo}. */
@Component(
        immediate = true,
        service = {})
public final class DemoComponent {
    private final Demo demo;

    @Activate
    public DemoComponent(@Reference Hub hub, @Reference Launch launch, @Reference Deployment deployment) {
        demo = new Demo(hub, launch, deployment);
    }

    @Deactivate
    void stop() {
        demo.stop();
    }
}
