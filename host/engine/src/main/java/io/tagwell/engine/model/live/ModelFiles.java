package io.tagwell.engine.model.live;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.config.Finding;
import io.tagwell.engine.config.Precondition;
import io.tagwell.engine.config.Versioned;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.compile.WorldCompiler;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.engine.threads.Threads;
import io.tagwell.runtime.settings.Problem;
import io.tagwell.store.disk.Disk;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the worlds as their files say, and edits those. Thread-safe. Changes happen one at a time. */
public final class ModelFiles implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ModelFiles.class);
    private static final Duration POLL = Duration.ofMillis(150);
    /** An editor that saves by deleting and writing again must not end a world, and send tombstones. */
    private static final Duration ABSENCE = Duration.ofSeconds(1);

    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final int FAULTS_IN_A_LINE = 20;

    private final ModelFolder folder;
    private final Disk disk;
    private final Models models;
    private final Events events;
    private final ScheduledExecutorService watcher =
            Executors.newSingleThreadScheduledExecutor(Threads.named("model-watcher"));
    private final Map<WorldId, List<Problem>> faults = new ConcurrentSkipListMap<>();
    private final Map<WorldId, ModelFolder.Stamp> loaded = new HashMap<>();
    private final Map<WorldId, Deadline> missing = new HashMap<>();
    private final Map<WorldId, Deadline> retries = new HashMap<>();
    private Map<WorldId, ModelFolder.Stamp> polled = Map.of();
    private volatile List<Finding> strays = List.of();

    private ModelFiles(Path home, Disk disk, Models models, Events events) {
        this.folder = new ModelFolder(home);
        this.disk = disk;
        this.models = models;
        this.events = events;
    }

    /** Checks a home's models, and writes nothing. */
    public static List<Finding> validate(Path home) {
        ModelFolder folder = new ModelFolder(home);
        ModelFolder.Listing listing = folder.list();
        List<Finding> findings = new ArrayList<>(listing.strays());
        for (WorldId id : listing.worlds().keySet()) {
            try {
                WorldCompiler.compile(id, 0, ModelText.parse(folder.read(id)));
            } catch (FaultyModelException e) {
                e.faults().forEach(fault -> findings.add(new Finding(id.file(), fault.path(), fault.message(), true)));
            } catch (IOException e) {
                findings.add(new Finding(id.file(), "", "The file cannot be read: " + e, true));
            }
        }
        return findings;
    }

    /** Puts the files in force as they are now. No fault in one makes this fail. */
    public static ModelFiles open(Path home, Disk disk, Models models, Events events) {
        ModelFiles files = new ModelFiles(home, disk, models, events);
        files.follow(files.folder.list(), true);
        return files;
    }

    /** Starts following the files as they are saved. */
    public void watch() {
        var unused = watcher.scheduleWithFixedDelay(this::poll, 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void poll() {
        try {
            follow(folder.list(), false);
        } catch (RuntimeException | Error e) {
            LOG.error("The models could not be reloaded", e);
            events.error(Events.HUB, "The models could not be reloaded. The log has the cause");
        }
    }

    /** Unless at once, it waits for two polls to agree, so that a file is not read while it is being written. */
    private void follow(ModelFolder.Listing listing, boolean atOnce) {
        listing.strays().stream()
                .filter(stray -> !strays.contains(stray))
                .forEach(stray -> events.error(Events.HUB, stray.toString()));
        strays = List.copyOf(listing.strays());
        retries.values().removeIf(Deadline::passed);
        listing.worlds().forEach((id, stamp) -> {
            boolean settled = atOnce || stamp.equals(polled.get(id));
            if (settled && !stamp.equals(loaded.get(id)) && !retries.containsKey(id)) {
                load(id, stamp);
            }
        });
        polled = listing.worlds();
        Set<WorldId> gone = new HashSet<>(faults.keySet());
        models.inForce().forEach(change -> gone.add(change.world()));
        gone.removeIf(id -> !listing.whole() || polled.containsKey(id) || id.equals(WorldId.SPARKPLUG));
        missing.keySet().retainAll(gone);
        for (WorldId id : gone) {
            if (atOnce
                    || missing.computeIfAbsent(id, unused -> Deadline.in(ABSENCE))
                            .passed()) {
                missing.remove(id);
                try {
                    end(id);
                } catch (IOException e) {
                    report(
                            id,
                            List.of(new Problem(
                                    "", "The file is gone, but the world cannot be ended: " + e.getMessage(), true)));
                }
            }
        }
    }

    private void load(WorldId id, ModelFolder.Stamp stamp) {
        try {
            models.put(id, ModelText.parse(folder.read(id)));
            report(id, List.of());
            loaded.put(id, stamp);
        } catch (FaultyModelException e) {
            report(id, e.faults());
            loaded.put(id, stamp);
        } catch (IOException e) {
            retries.put(id, Deadline.in(RETRY));
            report(id, List.of(new Problem("", "The file cannot be read or put in force: " + e, true)));
        }
    }

    private void end(WorldId id) throws IOException {
        models.end(id);
        loaded.remove(id);
        faults.remove(id);
    }

    private void report(WorldId id, List<Problem> found) {
        List<Problem> before = found.isEmpty() ? faults.remove(id) : faults.put(id, found);
        if (!found.isEmpty() && !found.equals(before)) {
            events.error(Events.HUB, describe(id, found));
        } else if (found.isEmpty() && before != null) {
            events.info(Events.HUB, id.file() + " is sound again, and in force");
        }
    }

    private String describe(WorldId id, List<Problem> found) {
        String standing = models.changeAt(id, Long.MAX_VALUE)
                .filter(change -> !change.ended())
                .map(change -> ", so generation " + change.generation() + " stays in force")
                .orElse(", so the world " + id + " does not exist yet");
        int more = found.size() - FAULTS_IN_A_LINE;
        return id.file() + " is faulty" + standing + ". "
                + found.stream().limit(FAULTS_IN_A_LINE).map(Problem::toString).collect(Collectors.joining("; "))
                + (more > 0 ? "; and " + more + " more, which tagwell validate lists" : "");
    }

    /** The faults of each file that is not in force. */
    public Map<WorldId, List<Problem>> faults() {
        return new TreeMap<>(faults);
    }

    /** One line for each file that is not in force. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>();
        faults.forEach((id, found) -> warnings.add(describe(id, found)));
        strays.forEach(stray -> warnings.add(stray.toString()));
        return warnings;
    }

    /** The file as it is, whether or not it is sound, up to a byte past the limit. */
    public Optional<byte[]> read(WorldId id) throws IOException {
        try {
            return Optional.of(folder.read(id));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    /**
     * Replaces a world's file with this text, comments and all, and returns once it is in force.
     *
     * @throws FaultyModelException in which case nothing is written
     */
    public synchronized World write(WorldId id, byte[] text) throws FaultyModelException, IOException {
        if (id.equals(WorldId.SPARKPLUG)) {
            throw ModelText.fault("", ModelFolder.RESERVED);
        }
        JsonNode model = ModelText.parse(text);
        World compiled = WorldCompiler.compile(id, 0, model);
        Path file = folder.fileOf(id);
        disk.createDirectories(requireNonNull(file.getParent()));
        disk.replace(file, text);
        World world = models.put(compiled, model);
        report(id, List.of());
        return world;
    }

    /** Writes only if the file, or its absence, meets the precondition. */
    public synchronized World write(WorldId id, byte[] text, Precondition precondition)
            throws FaultyModelException, IOException {
        precondition.check(read(id).map(Versioned::versionOf).orElse(null));
        return write(id, text);
    }

    /** Deletes only if the file meets the precondition. False if there is none. */
    public synchronized boolean delete(WorldId id, Precondition precondition) throws IOException {
        read(id).map(Versioned::versionOf).ifPresent(precondition::check);
        return delete(id);
    }

    /** Deletes a world's file, and ends it. False if it has none. */
    public synchronized boolean delete(WorldId id) throws IOException {
        Path file = folder.fileOf(id);
        if (id.equals(WorldId.SPARKPLUG) || !disk.exists(file)) {
            return false;
        }
        disk.delete(file);
        disk.syncFolder(requireNonNull(file.getParent()));
        end(id);
        return true;
    }

    @Override
    public void close() {
        watcher.shutdown();
    }
}
