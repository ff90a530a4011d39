package io.tagwell.store.segment;

import java.io.IOException;

/** The one thread that writes a store. It is never interrupted, and stopping it waits for what it has begun. */
public final class WriterThread {
    private final Thread thread;

    public WriterThread(String name, Runnable work) {
        thread = new Thread(work, name);
        thread.setDaemon(true);
    }

    public void start() {
        thread.start();
    }

    /** Waits for the work to end, and keeps the caller's interrupt for later. The thread itself does not wait. */
    public void join() {
        boolean interrupted = false;
        while (thread.isAlive() && !thread.equals(Thread.currentThread())) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Whatever goes wrong on this thread fails the commit at hand, and leaves the thread to serve the next. */
    public static IOException asFailure(Throwable cause) {
        return cause instanceof IOException failure ? failure : new IOException(cause.toString(), cause);
    }
}
