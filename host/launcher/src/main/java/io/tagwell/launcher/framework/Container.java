package io.tagwell.launcher.framework;

import io.tagwell.launcher.service.Launch;
import io.tagwell.launcher.text.Causes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.apache.felix.framework.Felix;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.BundleWire;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Felix with the host's bundles in it. */
public final class Container {
    private static final Logger LOG = LoggerFactory.getLogger(Container.class);
    private static final String HOST_PREFIX = "io.tagwell.";
    private static final String REST = "io.tagwell.rest";

    private final Felix felix;
    private final Launch launch;
    private final List<Bundle> started = new CopyOnWriteArrayList<>();
    private volatile boolean stopping;

    /** Starts an empty framework. The cache is emptied first, so nothing that a crash left in it matters. */
    public Container(Launch launch, Path cache) throws IOException {
        this.launch = launch;
        Map<String, Object> config = new HashMap<>();
        config.put(Constants.FRAMEWORK_STORAGE, cache.toString());
        config.put(Constants.FRAMEWORK_STORAGE_CLEAN, Constants.FRAMEWORK_STORAGE_CLEAN_ONFIRSTINIT);
        config.put(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA, SystemPackages.exports());
        // A plugin's next version is resolved beside the running one.
        config.put(Constants.FRAMEWORK_BSNVERSION, Constants.FRAMEWORK_BSNVERSION_MULTIPLE);
        // Bundles reach the JDK, but never the launcher's class path.
        config.put(Constants.FRAMEWORK_BUNDLE_PARENT, Constants.FRAMEWORK_BUNDLE_PARENT_EXT);
        config.put("felix.bootdelegation.implicit", "false");
        config.put("felix.service.urlhandlers", "false");
        config.put("felix.cache.locking", "false");
        config.put("felix.cache.bufsize", "65536");
        config.put("felix.log.logger", new FelixLog());
        // The deployer's trial activation is then the only one.
        config.put("ds.delayed.keepInstances", "true");
        felix = new Felix(config);
        try {
            felix.start();
        } catch (BundleException e) {
            throw new IOException("The bundle cache " + cache + " cannot be used: " + Causes.root(e), e);
        }
        context().registerService(Launch.class, launch, null);
    }

    public BundleContext context() {
        return felix.getBundleContext();
    }

    /** Installs the jars where they lie, and starts each after those that it depends on. */
    public void startHostBundles(List<Path> jars) throws IOException {
        List<Bundle> bundles = new ArrayList<>();
        for (Path jar : jars) {
            try {
                bundles.add(context().installBundle("reference:" + jar.toUri().toASCIIString()));
            } catch (BundleException e) {
                throw new IOException("The installation is damaged: " + jar + ": " + Causes.root(e), e);
            }
        }
        felix.adapt(FrameworkWiring.class).resolveBundles(bundles);
        for (Bundle bundle : bundles) {
            // Jersey takes as long to start as the engine, and does so in the background. It still stops first.
            if (launch.serving() && REST.equals(bundle.getSymbolicName())) {
                start(bundle);
            }
        }
        Set<Bundle> unvisited = new HashSet<>(bundles);
        for (Bundle bundle : bundles) {
            startAfterProviders(bundle, unvisited);
        }
    }

    private void startAfterProviders(Bundle bundle, Set<Bundle> unvisited) throws IOException {
        if (!unvisited.remove(bundle) || (!launch.serving() && REST.equals(bundle.getSymbolicName()))) {
            return;
        }
        BundleWiring wiring = bundle.adapt(BundleWiring.class);
        if (wiring != null) {
            for (BundleWire wire : wiring.getRequiredWires(null)) {
                startAfterProviders(wire.getProvider().getBundle(), unvisited);
            }
        }
        if (stopping) {
            return;
        }
        started.add(bundle);
        start(bundle);
    }

    private static void start(Bundle bundle) throws IOException {
        try {
            bundle.start(Bundle.START_TRANSIENT);
        } catch (BundleException e) {
            throw new IOException(bundle.getSymbolicName() + " cannot start: " + Causes.root(e), e);
        }
        LOG.debug("Started {}", bundle.getSymbolicName());
    }

    /** Fails if a component of the host could not be activated: the hub would never become healthy. */
    public void requireWorkingComponents() throws IOException {
        for (Bundle bundle : started) {
            Optional<String> failure = new Components(context(), bundle).failure();
            if (failure.isPresent()) {
                throw new IOException(bundle.getSymbolicName() + " cannot start: " + failure.get());
            }
        }
    }

    /**
     * Stops Tagwell's own bundles, last started first, so that the engine closes its plugin instances while their
     * bundles still run. The plugins and the libraries follow. A step that hangs gets half of the time that is left.
     *
     * @return whether everything stopped in time
     */
    public boolean stop(Duration limit, Runnable stopPlugins) {
        stopping = true;
        long deadline = System.nanoTime() + limit.toNanos();
        List<Bundle> lastFirst = new ArrayList<>(started);
        Collections.reverse(lastFirst);
        List<Thread> steps = new ArrayList<>();
        for (Bundle bundle : lastFirst) {
            if (bundle.getSymbolicName().startsWith(HOST_PREFIX)) {
                steps.add(step(bundle.getSymbolicName(), deadline, () -> stop(bundle)));
            }
        }
        steps.add(step("plugins", deadline, stopPlugins));
        steps.add(step("framework", deadline, this::stopFramework));
        for (Thread step : steps) {
            if (!finishes(step, deadline - System.nanoTime())) {
                LOG.warn("Gave up waiting for {}", step.getName());
                return false;
            }
        }
        return true;
    }

    private void stopFramework() {
        stop(felix);
        try {
            felix.waitForStop(0);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void stop(Bundle bundle) {
        try {
            bundle.stop(Bundle.STOP_TRANSIENT);
        } catch (BundleException e) {
            LOG.warn("{} did not stop cleanly", bundle.getSymbolicName(), e);
        }
    }

    private static Thread step(String name, long deadline, Runnable work) {
        Thread thread = new Thread(work, "stop-" + name);
        thread.setDaemon(true);
        thread.start();
        finishes(thread, (deadline - System.nanoTime()) / 2);
        return thread;
    }

    private static boolean finishes(Thread thread, long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedJoin(thread, nanos);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return !thread.isAlive();
    }
}
