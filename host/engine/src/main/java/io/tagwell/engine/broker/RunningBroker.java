package io.tagwell.engine.broker;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Where the built-in broker is found. It starts after the engine, and so after the first plugins. Thread-safe. */
public final class RunningBroker {
    private static final Duration START_TIME = Duration.ofSeconds(20);

    private @Nullable BrokerControl broker;

    public synchronized Optional<BrokerControl> find() {
        return Optional.ofNullable(broker);
    }

    public synchronized void set(@Nullable BrokerControl running) {
        broker = running;
        notifyAll();
    }

    /** Waits a while for one that is still starting. */
    public synchronized BrokerControl await() throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_TIME.toNanos();
        while (broker == null) {
            long left = deadline - System.nanoTime();
            if (left <= 0) {
                throw new IOException("The built-in broker is not running");
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return broker;
    }
}
