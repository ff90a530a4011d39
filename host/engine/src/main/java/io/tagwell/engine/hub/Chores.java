package io.tagwell.engine.hub;

import io.tagwell.engine.events.Events;
import io.tagwell.engine.threads.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the engine's housekeeping. A chore that fails is reported, and neither ends nor holds up another. */
final class Chores {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
    private static final Duration TICK = Duration.ofMillis(100);

    interface Chore {
        void run() throws IOException;
    }

    private final ScheduledThreadPoolExecutor threads =
            new ScheduledThreadPoolExecutor(0, Threads.named("housekeeping"));
    private final Map<String, String> defects = new ConcurrentHashMap<>();
    private final Events events;

    Chores(Events events) {
        this.events = events;
    }

    void every(String what, Chore chore) {
        every(TICK, what, chore);
    }

    void every(Duration pause, String what, Chore chore) {
        threads.setCorePoolSize(threads.getCorePoolSize() + 1);
        var unused = threads.scheduleWithFixedDelay(
                () -> attempt(what, chore), pause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Runs it now, on this thread, and tells whether it worked. */
    boolean attempt(String what, Chore chore) {
        try {
            chore.run();
            defects.remove(what);
            return true;
        } catch (IOException | UncheckedIOException e) {
            defects.remove(what);
            LOG.debug("Could not {}", what, e);
            events.error(Events.HUB, "Could not " + what + ": " + e.getMessage());
            return false;
        } catch (RuntimeException | Error e) {
            String defect = "Could not " + what + ": " + e;
            if (defects.put(what, defect) == null) {
                LOG.error("Could not {}", what, e);
            }
            events.error(Events.HUB, defect);
            return false;
        }
    }

    /** A failure that lies with the hub itself, and not with the disk. */
    Optional<String> defect() {
        return defects.values().stream().findFirst();
    }

    /** Gives those that are running a moment to end. */
    void stop() throws InterruptedException {
        threads.shutdown();
        threads.awaitTermination(1, TimeUnit.SECONDS);
    }
}
