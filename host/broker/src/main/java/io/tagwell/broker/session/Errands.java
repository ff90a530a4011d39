package io.tagwell.broker.session;

import io.tagwell.engine.events.Events;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Reads from the disk for the loop, a few at a time and in turn, so that many lagging sessions hold little memory. */
final class Errands {
    static final int AT_ONCE = 2;

    /** Runs off the loop, and returns what the loop is to do with the result. */
    interface Read {
        Runnable run() throws IOException;
    }

    /** Asked on the loop when its turn has come, between two records, and again after a failure. */
    interface Errand {
        /** Null if it is no longer needed. */
        @Nullable
        Read prepare();
    }

    private final Executor loop;
    private final Executor readers;
    private final Events events;
    private final Deque<Errand> waiting = new ArrayDeque<>();
    private final List<Errand> failed = new ArrayList<>();
    private int running;

    Errands(Executor loop, Executor readers, Events events) {
        this.loop = loop;
        this.readers = readers;
        this.events = events;
    }

    void add(Errand errand) {
        waiting.add(errand);
        if (running < AT_ONCE) {
            running++;
            loop.execute(this::next);
        }
    }

    void retryFailed() {
        failed.forEach(this::add);
        failed.clear();
    }

    private void next() {
        for (Errand errand = waiting.poll(); errand != null; errand = waiting.poll()) {
            Read read = errand.prepare();
            if (read != null) {
                start(errand, read);
                return;
            }
        }
        running--;
    }

    private void start(Errand errand, Read read) {
        readers.execute(() -> {
            try {
                loop.execute(read.run());
            } catch (IOException | RuntimeException e) {
                events.error(
                        Context.SUBJECT, "A subscriber waits, since its messages cannot be read: " + e.getMessage());
                loop.execute(() -> failed.add(errand));
            }
            loop.execute(this::next);
        });
    }
}
