package io.tagwell.launcher.deploy;

import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.text.Causes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the running plugins in step with {@code deploy/} and the REST API. A jar is copied, checked, resolved and
 * started, and only then recorded; whichever step fails, the recorded version runs.
 */
public final class Deployer implements Deployment {
    private static final Logger LOG = LoggerFactory.getLogger(Deployer.class);
    private static final Duration LOOK_EVERY = Duration.ofMillis(400);
    private static final String DEPLOYED = "deploy/";
    private static final String SHIPPED = "plugins/";

    private final Announcements announcements = new Announcements();
    private final Map<String, PluginBundle> turnedAway = new TreeMap<>();
    private final DeployFolder folder;
    private final PluginStore store;
    private final Roster roster;
    private volatile List<PluginBundle> bundles = List.of();
    private volatile boolean ready;
    private volatile boolean closed;
    private final CompletableFuture<Boolean> loaded = new CompletableFuture<>();

    /**
     * Must be made before any bundle is resolved. It only reads {@code deployFolder}, until asked to upload or delete.
     *
     * @param deadline how long a plugin may take to start, and to stop
     */
    public Deployer(BundleContext framework, Path deployFolder, Path stateFolder, Duration deadline)
            throws IOException {
        folder = new DeployFolder(deployFolder);
        store = new PluginStore(stateFolder);
        roster = new Roster(framework, deadline, announcements, store::isStopped);
        framework.registerService(ResolverHookFactory.class, triggers -> new Isolation(), null);
    }

    /** Starts the shipped plugins and those in {@code deploy/}. */
    public synchronized void load(List<Path> shipped) throws IOException {
        shipped.forEach(jar -> enrol(SHIPPED + jar.getFileName(), jar));
        List<String> names = folder.takeAll();
        for (Path copy : store.load()) {
            String name = copy.getFileName().toString();
            if (folder.has(name)) {
                enrol(DEPLOYED + name, copy);
            } else {
                store.forget(name);
            }
        }
        for (String name : names) {
            if (!closed) {
                offer(name);
            }
        }
        for (String symbolicName : roster.symbolicNames()) {
            if (!closed) {
                roster.settle(symbolicName);
            }
        }
        publish();
        loaded.complete(true);
        ready = true;
    }

    /** Follows changes to {@code deploy/} from now on. */
    public void watch() {
        Thread watcher = new Thread(this::watchUntilClosed, "deployer");
        watcher.setDaemon(true);
        watcher.start();
    }

    /** Takes no more changes. The plugins run on until {@link #stopPlugins}. */
    public void freeze() {
        closed = true;
    }

    public void stopPlugins() {
        roster.removeAll();
    }

    @Override
    public boolean ready() {
        return ready;
    }

    @Override
    public void whenReady(Runnable action) {
        var unused = loaded.thenRun(action);
    }

    @Override
    public void veto(long bundleId, String reason) {
        roster.veto(bundleId, reason);
    }

    @Override
    public List<PluginBundle> bundles() {
        return bundles;
    }

    @Override
    public AutoCloseable listen(Listener listener) {
        return announcements.listen(listener);
    }

    @Override
    public PluginBundle upload(InputStream bytes) throws RefusedException, IOException {
        try {
            // Received outside the lock: a slow upload holds nobody up.
            Path copy = store.receive(bytes);
            try {
                return deployUpload(PluginJar.read("upload", copy));
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (RefusedException e) {
            String message = "The uploaded jar was turned away: " + e.getMessage();
            announcements.failed(message);
            throw new RefusedException(message);
        }
    }

    @Override
    public synchronized Optional<PluginBundle> start(String symbolicName) throws RefusedException, IOException {
        requireOpen();
        if (roster.named(symbolicName).isEmpty()) {
            return Optional.empty();
        }
        store.clearStopped(symbolicName);
        roster.forgetFailures(symbolicName);
        PluginBundle bundle = settled(symbolicName);
        if (bundle.state() != State.ACTIVE) {
            throw new RefusedException(bundle.file() + " cannot run: " + bundle.error());
        }
        return Optional.of(bundle);
    }

    @Override
    public synchronized Optional<PluginBundle> stop(String symbolicName) throws RefusedException, IOException {
        requireOpen();
        if (roster.named(symbolicName).isEmpty()) {
            return Optional.empty();
        }
        store.markStopped(symbolicName);
        return Optional.of(settled(symbolicName));
    }

    @Override
    public synchronized boolean delete(String symbolicName) throws RefusedException, IOException {
        requireOpen();
        List<String> names = deployedFiles(symbolicName);
        if (names.isEmpty() && !roster.named(symbolicName).isEmpty()) {
            throw new RefusedException(symbolicName + " is shipped with Tagwell. It can be stopped, but not deleted.");
        }
        try {
            // Oldest first, so that none of them is started in passing.
            for (int i = names.size() - 1; i >= 0; i--) {
                folder.delete(names.get(i));
                withdraw(names.get(i));
            }
        } finally {
            publish();
        }
        return !names.isEmpty();
    }

    private void watchUntilClosed() {
        String lastFault = "";
        while (!closed) {
            LockSupport.parkNanos(LOOK_EVERY.toNanos());
            try {
                look();
                lastFault = "";
            } catch (IOException | RuntimeException | Error e) {
                if (!closed && !e.toString().equals(lastFault)) {
                    LOG.error("Changes to deploy/ cannot be followed", e);
                }
                lastFault = e.toString();
            }
        }
    }

    /** Acts on whatever has changed in {@code deploy/} and has stayed the same since the last call. */
    synchronized void look() throws IOException {
        for (String name : folder.takeSettledChanges()) {
            if (closed) {
                return;
            }
            if (folder.has(name)) {
                offer(name);
            } else {
                withdraw(name);
            }
            publish();
        }
    }

    private void enrol(String file, Path bytes) {
        try {
            roster.add(PluginJar.read(file, bytes));
        } catch (RefusedException e) {
            turnAway(file, null, e.getMessage());
        }
    }

    private void offer(String name) {
        String file = DEPLOYED + name;
        turnedAway.remove(file);
        if (roster.inFile(file)
                .filter(known -> hasSameContent(folder.file(name), known.bytes()))
                .isPresent()) {
            return;
        }
        PluginJar jar = null;
        try (InputStream bytes = Files.newInputStream(folder.file(name))) {
            Path copy = store.receive(bytes);
            try {
                jar = PluginJar.read(file, copy);
                jar.verify();
                roster.run(jar);
                keep(jar, name);
            } finally {
                Files.deleteIfExists(copy);
            }
        } catch (RefusedException e) {
            turnAway(file, jar, e.getMessage());
        } catch (IOException e) {
            turnAway(file, jar, "it cannot be copied: " + Causes.of(e));
        }
        // While loading, a later file may yet replace it, so the fallback is chosen at the end.
        if (jar != null && ready) {
            roster.settle(jar.symbolicName());
        }
    }

    private synchronized PluginBundle deployUpload(PluginJar jar) throws RefusedException, IOException {
        requireOpen();
        jar.verify();
        List<String> replaced = deployedFiles(jar.symbolicName());
        String name = replaced.isEmpty() ? freeName(jar.symbolicName()) : replaced.get(0);
        try {
            roster.run(jar);
            folder.put(name, jar.bytes());
            keep(jar, name);
            for (String other : replaced) {
                if (!other.equals(name)) {
                    folder.delete(other);
                    withdraw(other);
                }
            }
        } finally {
            roster.settle(jar.symbolicName());
            publish();
        }
        return roster.describe(jar.symbolicName()).get(0);
    }

    /** Records the jar that has just started as the good content of this file. */
    private void keep(PluginJar jar, String name) throws IOException {
        String file = DEPLOYED + name;
        store.clearStopped(jar.symbolicName());
        PluginJar kept = jar.at(file, store.accept(name, jar.bytes()));
        Optional<PluginJar> overwritten = roster.drop(file);
        turnedAway.remove(file);
        roster.addRunning(kept);
        overwritten.ifPresent(old -> roster.settle(old.symbolicName()));
    }

    private void withdraw(String name) throws IOException {
        turnedAway.remove(DEPLOYED + name);
        Optional<PluginJar> gone = roster.drop(DEPLOYED + name);
        if (gone.isPresent()) {
            String symbolicName = gone.get().symbolicName();
            announcements.changed(DEPLOYED + name + " was deleted");
            roster.settle(symbolicName);
            store.forget(name);
            if (roster.named(symbolicName).isEmpty()) {
                store.clearStopped(symbolicName);
            }
        }
    }

    private void turnAway(String file, @Nullable PluginJar jar, @Nullable String reason) {
        String symbolicName = jar == null ? null : jar.symbolicName();
        String version = jar == null ? null : jar.version();
        turnedAway.put(file, new PluginBundle(symbolicName, version, State.FAILED, file, -1, reason));
        announcements.failed(file + " was turned away: " + reason);
    }

    /** The files in {@code deploy/} that belong to this name, the latest accepted first. */
    private List<String> deployedFiles(String symbolicName) {
        Stream<String> accepted = roster.named(symbolicName).stream().map(PluginJar::file);
        Stream<String> refused = turnedAway.values().stream()
                .filter(bundle -> symbolicName.equals(bundle.symbolicName()))
                .map(PluginBundle::file)
                // A refused jar may lie over another plugin's, which must not go with it.
                .filter(file -> roster.inFile(file).isEmpty());
        return Stream.concat(accepted, refused)
                .filter(file -> file.startsWith(DEPLOYED))
                .map(file -> file.substring(DEPLOYED.length()))
                .toList();
    }

    private String freeName(String symbolicName) {
        String name = symbolicName + ".jar";
        for (int n = 2; Files.exists(folder.file(name)); n++) {
            name = symbolicName + "-" + n + ".jar";
        }
        return name;
    }

    private PluginBundle settled(String symbolicName) {
        roster.settle(symbolicName);
        publish();
        return roster.describe(symbolicName).get(0);
    }

    private void publish() {
        Stream<PluginBundle> known = roster.symbolicNames().stream().flatMap(name -> roster.describe(name).stream());
        bundles = Stream.concat(known, turnedAway.values().stream()).toList();
    }

    private void requireOpen() throws RefusedException {
        if (!ready || closed) {
            throw new RefusedException(closed ? "the hub is stopping" : "the hub is still starting");
        }
    }

    private static boolean hasSameContent(Path file, Path copy) {
        try {
            return Files.mismatch(file, copy) < 0;
        } catch (IOException e) {
            // Offering the file reports why it cannot be read.
            return false;
        }
    }
}
