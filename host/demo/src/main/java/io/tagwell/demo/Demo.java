package io.tagwell.demo;

import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.engine.threads.Threads;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sets the hub up and runs the plant, on a thread of its own. */
public final class Demo {
    private static final Logger LOG = LoggerFactory.getLogger(Demo.class);
    private static final long POLL_MILLIS = 50;

    /** The user may have turned the broker off, and needs the link to turn it on again. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private final Hub hub;
    private final Launch launch;
    private final Deployment deployment;
    private final Setup setup;
    private final CountDownLatch stopping = new CountDownLatch(1);
    private final Thread thread;

    public Demo(Hub hub, Launch launch, Deployment deployment) {
        this.hub = hub;
        this.launch = launch;
        this.deployment = deployment;
        setup = new Setup(hub);
        thread = new Thread(this::run, "demo");
        thread.setDaemon(true);
        thread.start();
    }

    private void run() {
        long started = Instant.now().getEpochSecond();
        Deadline patience = Deadline.in(PATIENCE);
        try (Simulation plant = new Simulation(hub, setup.deviceSecret(), started)) {
            boolean announced = false;
            long last = started - 1;
            do {
                long now = Instant.now().getEpochSecond();
                if (now != last) {
                    last = now;
                    step(plant, now);
                }
                if (!announced && isServing() && (plant.isHeardUpTo(started) || patience.passed())) {
                    announce();
                    announced = true;
                }
            } while (!stopping.await(POLL_MILLIS, TimeUnit.MILLISECONDS));
        } catch (IOException | FaultyModelException | RuntimeException e) {
            if (stopping.getCount() > 0) {
                LOG.debug("The demo failed", e);
                launch.abort("The demo cannot run: " + e.getMessage());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void step(Simulation plant, long second) {
        try {
            plant.step(second);
        } catch (IOException e) {
            LOG.debug("The broker does not answer the demo", e);
        }
    }

    private Path urlFile() {
        return hub.home().resolve("data/http.url");
    }

    private boolean isServing() {
        return deployment.ready() && Files.exists(urlFile());
    }

    /** The destinations come after the history, and so start with the present. */
    private void announce() throws IOException, FaultyModelException {
        setup.configure();
        try {
            String link = setup.signInLink(Files.readString(urlFile()).strip());
            launch.tell("\nThe juice plant is running. Open this link to sign in:\n\n    " + link + "\n");
        } catch (ConfigException e) {
            hub.events().warn(Events.HUB, "The demo has no link to sign in with: " + e.getMessage());
        }
    }

    public void stop() {
        stopping.countDown();
        Threads.join(thread, Duration.ofSeconds(2));
    }
}
