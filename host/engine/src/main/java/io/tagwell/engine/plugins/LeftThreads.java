package io.tagwell.engine.plugins;

import static java.util.stream.Collectors.joining;

import io.tagwell.engine.threads.Deadline;
import io.tagwell.engine.threads.Threads;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * The threads that one record's closed instances have left running: those that they started, and calls that never
 * returned. A thread inherits its group and its context class loader, which tell these from all others.
 */
final class LeftThreads {
    /** A plugin that fails and leaks at every try would otherwise use up the threads of the whole process. */
    private static final int LIMIT = 100;

    private static final Duration TIME_TO_END = Duration.ofSeconds(1);
    private static final int MOST_NAMED = 3;

    private final ThreadGroup group;
    private final ClassLoader loader;
    private boolean collected;

    LeftThreads(String name, Object plugin) {
        group = new ThreadGroup(name);
        loader = plugin.getClass().getClassLoader();
    }

    ThreadGroup group() {
        return group;
    }

    /** A sentence about them, if there are any. Ask only while no instance is open. */
    Optional<String> describe() {
        Deadline ended = Deadline.in(TIME_TO_END);
        for (Thread thread : running()) {
            Threads.join(thread, ended.left());
        }
        List<Thread> left = running();
        if (left.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("The plugin has left %d %s running after it was closed (%s)"
                .formatted(
                        left.size(),
                        left.size() == 1 ? "thread" : "threads",
                        left.stream()
                                .map(Thread::getName)
                                .distinct()
                                .limit(MOST_NAMED)
                                .collect(joining(", "))));
    }

    boolean tooMany() {
        boolean tooMany = running().size() >= LIMIT;
        if (tooMany && !collected) {
            // Java 17's HttpClient cannot be closed: its threads end only once it has been collected.
            System.gc();
        }
        collected = tooMany;
        return tooMany;
    }

    private List<Thread> running() {
        Thread[] threads = new Thread[group.activeCount() + 1];
        return Arrays.stream(threads, 0, group.enumerate(threads))
                .filter(thread -> Objects.equals(thread.getContextClassLoader(), loader))
                .toList();
    }
}
