package io.tagwell.launcher.deploy;

import io.tagwell.launcher.framework.Components;
import io.tagwell.launcher.service.Deployment.RefusedException;
import io.tagwell.launcher.text.Causes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.FrameworkWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A plugin in the framework. Its code runs on a thread of its own, so a start or a stop that hangs is simply left
 * behind, and the removal that is queued after it happens if it ever returns.
 *
 * <p>That thread is never interrupted: the engine's bind methods run on it too, and an interrupt closes file channels.
 */
final class InstalledPlugin {
    private static final Logger LOG = LoggerFactory.getLogger(InstalledPlugin.class);

    private final BundleContext framework;
    private final Bundle bundle;
    private final Duration deadline;
    private final ExecutorService thread;
    private volatile boolean hung;

    private InstalledPlugin(BundleContext framework, Bundle bundle, Duration deadline) {
        this.framework = framework;
        this.bundle = bundle;
        this.deadline = deadline;
        this.thread = Executors.newSingleThreadExecutor(work -> {
            Thread worker = new Thread(work, "bundle-" + bundle.getSymbolicName());
            worker.setDaemon(true);
            return worker;
        });
    }

    /** Installs and resolves the jar. None of its code runs yet, and a running version is not disturbed. */
    static InstalledPlugin resolve(BundleContext framework, PluginJar jar, Duration deadline) throws RefusedException {
        for (Bundle other : framework.getBundles()) {
            if (!Isolation.isPlugin(other) && jar.symbolicName().equals(other.getSymbolicName())) {
                throw new RefusedException(jar.symbolicName() + " is the name of one of the hub's own bundles");
            }
        }
        Bundle bundle;
        try (InputStream bytes = Files.newInputStream(jar.bytes())) {
            bundle = framework.installBundle(Isolation.PLUGIN_LOCATION + UUID.randomUUID(), bytes);
        } catch (BundleException | IOException | IllegalArgumentException e) {
            throw new RefusedException("it cannot be installed: " + Causes.root(e));
        }
        InstalledPlugin plugin = new InstalledPlugin(framework, bundle, deadline);
        if (!plugin.wiring().resolveBundles(List.of(bundle))) {
            String reason = Unresolved.explain(framework, bundle);
            plugin.remove();
            throw new RefusedException(reason);
        }
        return plugin;
    }

    long bundleId() {
        return bundle.getBundleId();
    }

    /** Starts the bundle and makes each of its services. If that fails, the bundle is removed. */
    void start() throws RefusedException {
        Optional<String> failure;
        try {
            failure = thread.submit(this::activate).get(deadline.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            LOG.warn("{} failed to start", bundle.getSymbolicName(), e.getCause());
            failure = Optional.of("it failed to start: " + Causes.root(e));
        } catch (TimeoutException e) {
            hung = true;
            failure = Optional.of("it did not start within " + deadline.toSeconds() + " s");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            failure = Optional.of("its start was interrupted");
        }
        if (failure.isPresent()) {
            remove();
            throw new RefusedException(failure.get());
        }
    }

    /** Stops and uninstalls the bundle, and lets its class loader go. */
    void remove() {
        Future<?> removal = thread.submit(this::uninstall);
        thread.shutdown();
        if (hung) {
            withdrawComponents();
            return;
        }
        try {
            removal.get(deadline.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            LOG.warn("{} could not be removed", bundle.getSymbolicName(), e.getCause());
        } catch (TimeoutException e) {
            LOG.warn("{} did not stop within {} s and is left behind", bundle.getSymbolicName(), deadline.toSeconds());
            withdrawComponents();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** One component hangs. The engine must not go on using its siblings in place of the version that runs next. */
    private void withdrawComponents() {
        new Components(framework, bundle).disableActive();
    }

    private Optional<String> activate() throws BundleException, ClassNotFoundException {
        bundle.start(Bundle.START_TRANSIENT);
        Optional<String> unusable = Optional.empty();
        ServiceReference<?>[] services = bundle.getRegisteredServices();
        for (int i = 0; services != null && i < services.length && unusable.isEmpty(); i++) {
            unusable = tryOut(services[i]);
        }
        Components components = new Components(framework, bundle);
        Optional<String> failure = components.failure().or(components::missingService);
        return failure.isPresent() ? failure : unusable;
    }

    /** A component that offers a service is made only when somebody asks for it. */
    private Optional<String> tryOut(ServiceReference<?> service) throws ClassNotFoundException {
        String[] types = (String[]) service.getProperty(Constants.OBJECTCLASS);
        for (String type : types) {
            if (Isolation.isApi(type) && bundle.equals(FrameworkUtil.getBundle(bundle.loadClass(type)))) {
                return Optional.of("it carries its own copy of the plugin API, which it must import instead");
            }
        }
        if (framework.getService(service) == null) {
            return Optional.of("its service " + types[0] + " could not be made; the log has the cause");
        }
        framework.ungetService(service);
        return Optional.empty();
    }

    private void uninstall() {
        try {
            bundle.stop(Bundle.STOP_TRANSIENT);
        } catch (BundleException e) {
            LOG.warn("{} did not stop cleanly", bundle.getSymbolicName(), e);
        }
        try {
            bundle.uninstall();
            wiring().refreshBundles(List.of(bundle));
        } catch (BundleException e) {
            LOG.warn("{} could not be uninstalled", bundle.getSymbolicName(), e);
        }
    }

    private FrameworkWiring wiring() {
        return framework.getBundle().adapt(FrameworkWiring.class);
    }
}
