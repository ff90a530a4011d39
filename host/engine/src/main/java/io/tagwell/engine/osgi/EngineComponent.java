package io.tagwell.engine.osgi;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.Severity;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.destination.DestinationFactory;
import io.tagwell.api.source.SourceFactory;
import io.tagwell.engine.config.Configuration;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.model.live.ModelFiles;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Launch;
import io.tagwell.launcher.service.Validation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts the hub, or for {@code validate} only its rules, and tells it of the plugins that come and go. */
@Component(
        immediate = true,
        service = {})
public final class EngineComponent {
    private static final Logger LOG = LoggerFactory.getLogger(EngineComponent.class);

    private final @Nullable Hub hub;
    private final Plugins plugins;
    private final Deployment deployment;
    private final ServiceRegistration<?> registration;
    private final AutoCloseable deploymentEvents;

    @Activate
    public EngineComponent(BundleContext context, @Reference Launch launch, @Reference Deployment deployment)
            throws IOException {
        this.deployment = deployment;
        if (launch.serving()) {
            Hub started = start(launch);
            hub = started;
            plugins = started.plugins();
            deploymentEvents = deployment.listen((message, failure) -> started.events()
                    .add(
                            failure ? Events.Kind.ERROR : Events.Kind.LIFECYCLE,
                            failure ? Severity.ERROR : Severity.INFO,
                            "bundles",
                            message));
            deployment.whenReady(started::pluginsLoaded);
            registration = context.registerService(Hub.class, started, null);
        } else {
            Plugins loaded = new Plugins((kind, severity, subject, message) -> LOG.warn("{}", message));
            hub = null;
            plugins = loaded;
            deploymentEvents = () -> {};
            registration = context.registerService(Validation.class, () -> validate(launch.home(), loaded), null);
        }
    }

    private static Hub start(Launch launch) throws IOException {
        try {
            return Hub.start(launch.home(), System.getenv());
        } catch (IOException | RuntimeException e) {
            LOG.debug("The hub cannot start", e);
            launch.abort("The hub cannot start: " + (e.getClass() == IOException.class ? e.getMessage() : e));
            throw e;
        }
    }

    private static List<Validation.Finding> validate(Path home, Plugins plugins) {
        return Stream.concat(
                        Configuration.validate(home, System.getenv(), plugins).stream(),
                        ModelFiles.validate(home).stream())
                .map(found -> new Validation.Finding(found.file(), found.path(), found.message(), found.error()))
                .toList();
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addDestination(DestinationFactory factory, Map<String, Object> properties) {
        long bundle = bundleOf(properties);
        plugins.addDestination(factory, bundle).ifPresent(reason -> deployment.veto(bundle, reason));
    }

    void removeDestination(DestinationFactory factory) {
        plugins.remove(factory);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addSource(SourceFactory factory, Map<String, Object> properties) {
        long bundle = bundleOf(properties);
        plugins.addSource(factory, bundle).ifPresent(reason -> deployment.veto(bundle, reason));
    }

    void removeSource(SourceFactory factory) {
        plugins.remove(factory);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addDecoder(DecoderFactory factory, Map<String, Object> properties) {
        long bundle = bundleOf(properties);
        plugins.addDecoder(factory, bundle).ifPresent(reason -> deployment.veto(bundle, reason));
    }

    void removeDecoder(DecoderFactory factory) {
        plugins.remove(factory);
    }

    private static long bundleOf(Map<String, Object> properties) {
        return (Long) requireNonNull(properties.get(Constants.SERVICE_BUNDLEID));
    }

    @Deactivate
    void stop() throws Exception {
        registration.unregister();
        try (hub) {
            deploymentEvents.close();
        }
    }
}
