package io.tagwell.launcher.cli;

import io.tagwell.launcher.framework.Installation;
import io.tagwell.launcher.log.Logging;
import io.tagwell.launcher.text.Causes;
import java.io.Closeable;
import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Runs the hub in the foreground, until SIGTERM or Ctrl-C.")
final class ServeCommand implements Callable<Integer> {
    @Option(
            names = "--home",
            paramLabel = "DIR",
            description = "The home folder, made if missing (default: ./var, or ./var-demo).")
    private @Nullable Path homeFolder;

    @Option(names = "--demo", description = "Adds a simulated juice plant, in a home of its own.")
    private boolean demo;

    @Option(names = "--debug", description = "Also log Tagwell's debug messages.")
    private boolean debug;

    @Option(
            names = "--no-sign-in-link",
            description = "Do not print the link that makes the first administrator: for when the output is collected.")
    private boolean noSignInLink;

    @Override
    public Integer call() throws IOException {
        Installation installation = Installation.current();
        Home home = new Home(homeFolder != null ? homeFolder : Path.of(demo ? DemoHome.DEFAULT : Home.DEFAULT));
        if (demo) {
            DemoHome.prepare(home, DemoHome.PORTS, System.getenv().keySet());
        }
        Closeable lock = home.claim();
        try {
            Files.deleteIfExists(home.httpUrl());
            Logging.toConsoleAnd(home.logs(), debug);
            return serve(installation, home);
        } finally {
            // Never closed: the lock must outlast every thread that could write, so it goes with the process.
            Reference.reachabilityFence(lock);
        }
    }

    private int serve(Installation installation, Home home) throws IOException {
        Logger log = LoggerFactory.getLogger("io.tagwell.Tagwell");
        log.info("Starting Tagwell {} on Java {}, home {}", Installation.version(), Runtime.version(), home.root());
        Host host = new Host(installation, home, home.data(), demo ? Host.Purpose.DEMO : Host.Purpose.SERVE);
        if (noSignInLink) {
            host.keepSecrets();
        }
        AtomicBoolean ending = new AtomicBoolean();
        Runnable onSignal = () -> {
            if (ending.compareAndSet(false, true)) {
                log.info("Stopping");
                stop(host, home, log);
                Runtime.getRuntime().halt(0);
            }
            waitForHalt();
        };
        Runtime.getRuntime().addShutdownHook(new Thread(onSignal, "shutdown"));

        String reason;
        try {
            host.start();
            log.info("Started");
            reason = host.awaitAbort();
        } catch (IOException e) {
            reason = Causes.of(e);
        }
        if (!ending.compareAndSet(false, true)) {
            waitForHalt();
        }
        log.error("{}", reason);
        stop(host, home, log);
        throw new IOException(reason);
    }

    private static void stop(Host host, Home home, Logger log) {
        boolean clean = host.stop();
        try {
            Files.deleteIfExists(home.httpUrl());
        } catch (IOException e) {
            log.warn("{}", Causes.of(e));
        }
        log.info(clean ? "Stopped" : "Stopped without waiting any longer");
    }

    /** Another thread is stopping the hub, and ends the process when it is done. */
    private static void waitForHalt() {
        new Semaphore(0).acquireUninterruptibly();
    }
}
