package io.tagwell.launcher.deploy;

import io.tagwell.launcher.service.Deployment.PluginBundle;
import io.tagwell.launcher.service.Deployment.RefusedException;
import io.tagwell.launcher.service.Deployment.State;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.osgi.framework.BundleContext;

/**
 * The jars that could run, and the one that does for each symbolic name: the latest added that starts. The shipped
 * jars are added first, so they are the last resort. The deployer's lock guards all but {@link #removeAll} and
 * {@link #veto}.
 */
final class Roster {
    private record Running(PluginJar jar, InstalledPlugin plugin) {}

    private final BundleContext framework;
    private final Duration deadline;
    private final Announcements announcements;
    private final Predicate<String> isStopped;
    private final Deque<PluginJar> latestFirst = new ArrayDeque<>();
    private final Map<PluginJar, String> failures = new HashMap<>();
    private final Map<Long, String> vetoes = new ConcurrentHashMap<>();
    private final Map<String, Running> running = new ConcurrentHashMap<>();

    Roster(BundleContext framework, Duration deadline, Announcements announcements, Predicate<String> isStopped) {
        this.framework = framework;
        this.deadline = deadline;
        this.announcements = announcements;
        this.isStopped = isStopped;
    }

    void add(PluginJar jar) {
        latestFirst.addFirst(jar);
    }

    /** Takes a file off the roster. If it is running, it goes on until the next {@link #settle}. */
    Optional<PluginJar> drop(String file) {
        Optional<PluginJar> dropped = inFile(file);
        dropped.ifPresent(jar -> {
            latestFirst.remove(jar);
            failures.remove(jar);
        });
        return dropped;
    }

    Optional<PluginJar> inFile(String file) {
        return latestFirst.stream().filter(jar -> jar.file().equals(file)).findFirst();
    }

    List<PluginJar> named(String symbolicName) {
        return latestFirst.stream()
                .filter(jar -> jar.symbolicName().equals(symbolicName))
                .toList();
    }

    List<String> symbolicNames() {
        return latestFirst.stream()
                .map(PluginJar::symbolicName)
                .distinct()
                .sorted()
                .toList();
    }

    /** Runs the jar in place of its namesake. If that fails, {@link #settle} brings the namesake back. */
    void run(PluginJar jar) throws RefusedException {
        InstalledPlugin next = InstalledPlugin.resolve(framework, jar, deadline);
        remove(jar.symbolicName());
        vetoes.clear();
        next.start();
        String veto = vetoes.remove(next.bundleId());
        if (veto != null) {
            next.remove();
            throw new RefusedException(veto);
        }
        running.put(jar.symbolicName(), new Running(jar, next));
    }

    /** Comes on the starting bundle's own thread, while {@link #run} waits for it. */
    void veto(long bundleId, String reason) {
        vetoes.putIfAbsent(bundleId, reason);
    }

    /** Adds the jar that was just {@link #run}, under the file in which it is kept. */
    void addRunning(PluginJar kept) {
        add(kept);
        running.computeIfPresent(kept.symbolicName(), (name, now) -> new Running(kept, now.plugin()));
        announceRunning(kept);
    }

    /** Makes the right jar of this name run, or none. */
    void settle(String symbolicName) {
        Running now = running.get(symbolicName);
        for (PluginJar jar : isStopped.test(symbolicName) ? List.<PluginJar>of() : named(symbolicName)) {
            if (now != null && now.jar().equals(jar) && running.containsKey(symbolicName)) {
                return;
            }
            if (!failures.containsKey(jar)) {
                try {
                    run(jar);
                    announceRunning(jar);
                    return;
                } catch (RefusedException e) {
                    failures.put(jar, e.getMessage());
                    announcements.failed(jar.file() + " cannot run: " + e.getMessage());
                }
            }
        }
        remove(symbolicName);
        if (now != null) {
            announcements.changed("Stopped " + now.jar().title());
        }
    }

    void forgetFailures(String symbolicName) {
        named(symbolicName).forEach(failures::remove);
    }

    /** A name's first entry is the jar that runs or would. Failed jars follow; those merely replaced are left out. */
    List<PluginBundle> describe(String symbolicName) {
        List<PluginBundle> bundles = new ArrayList<>();
        Running now = running.get(symbolicName);
        List<PluginJar> jars = named(symbolicName);
        if (now != null) {
            bundles.add(entry(now.jar(), State.ACTIVE, now.plugin().bundleId()));
        } else {
            jars.stream()
                    .filter(jar -> !failures.containsKey(jar))
                    .findFirst()
                    .ifPresent(jar -> bundles.add(entry(jar, State.STOPPED, -1)));
        }
        jars.stream().filter(failures::containsKey).forEach(jar -> bundles.add(entry(jar, State.FAILED, -1)));
        return bundles;
    }

    void removeAll() {
        List.copyOf(running.keySet()).forEach(this::remove);
    }

    private void remove(String symbolicName) {
        Running old = running.remove(symbolicName);
        if (old != null) {
            old.plugin().remove();
        }
    }

    private void announceRunning(PluginJar jar) {
        announcements.changed("Started " + jar.title() + " from " + jar.file());
    }

    private PluginBundle entry(PluginJar jar, State state, long bundleId) {
        return new PluginBundle(jar.symbolicName(), jar.version(), state, jar.file(), bundleId, failures.get(jar));
    }
}
