package io.tagwell.it.faults;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** A thread that does one thing again and again, through broken connections, until it is closed. */
final class Repeater implements AutoCloseable {
    interface Step {
        void run() throws IOException, SQLException;
    }

    private volatile boolean closed;

    Repeater(String name, Duration pause, Step step) {
        Thread thread = new Thread(
                () -> {
                    while (!closed) {
                        try {
                            step.run();
                        } catch (IOException | SQLException broken) {
                            // That is what the faults do. What never arrives fails the check.
                        }
                        LockSupport.parkNanos(pause.toNanos());
                    }
                },
                name);
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        closed = true;
    }
}
