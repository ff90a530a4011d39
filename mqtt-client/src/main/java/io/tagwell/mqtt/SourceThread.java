package io.tagwell.mqtt;

import io.tagwell.api.SetupException;
import io.tagwell.api.Status;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.source.SourceContext;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** A source's one thread. It serves connection after connection until it is stopped, and shows why each one failed. */
public final class SourceThread {
    /** What a source does on it. */
    public interface Work {
        void serveOneConnection() throws SetupException, UnavailableException, IOException, InterruptedException;

        /** How long to wait before the next connection. */
        Duration nextWait();

        /** The thread's last call. */
        default void finished() {}
    }

    private final SourceContext context;
    private final Thread thread;
    private final CountDownLatch stopped = new CountDownLatch(1);

    public SourceThread(String kind, SourceContext context, Work work) {
        this.context = context;
        thread = new Thread(() -> run(work), kind + "-source-" + context.id());
        thread.setDaemon(true);
    }

    public void start() {
        context.status(Status.CONNECTING, null);
        thread.start();
    }

    private void run(Work work) {
        try {
            do {
                try {
                    work.serveOneConnection();
                } catch (SetupException | UnavailableException | IOException | RuntimeException | Error e) {
                    show(e);
                }
            } while (!awaitStop(work.nextWait()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            work.finished();
        }
    }

    /** Makes a failure the source's status, unless the source is stopping. */
    public void show(Throwable cause) {
        if (!isStopped()) {
            boolean explained = cause instanceof SetupException || cause instanceof UnavailableException;
            context.status(
                    cause instanceof SetupException ? Status.CONFIGURATION_ERROR : Status.CONNECTION_FAULT,
                    explained ? cause.getMessage() : cause.toString());
        }
    }

    /** No further connection is begun. Ending the present one is the source's part. */
    public void stop() {
        stopped.countDown();
    }

    public boolean isStopped() {
        return stopped.getCount() == 0;
    }

    /** False if the time has passed without a stop. */
    public boolean awaitStop(Duration limit) throws InterruptedException {
        return stopped.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    }

    public void join(Duration limit) {
        try {
            thread.join(limit.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
