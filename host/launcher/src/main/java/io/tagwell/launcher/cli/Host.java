package io.tagwell.launcher.cli;

import io.tagwell.launcher.deploy.Deployer;
import io.tagwell.launcher.framework.Container;
import io.tagwell.launcher.framework.Installation;
import io.tagwell.launcher.log.Logging;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Launch;
import io.tagwell.launcher.text.Causes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.osgi.framework.BundleContext;

/** One run of the framework with the host's bundles and the plugins, to serve or to validate. */
final class Host implements Launch {
    private static final Duration PLUGIN_DEADLINE = Duration.ofSeconds(15);
    private static final Duration STOP_LIMIT = Duration.ofMillis(8500);

    enum Purpose {
        VALIDATE,
        SERVE,
        DEMO
    }

    private final Installation installation;
    private final Home home;
    private final Purpose purpose;
    private final Container container;
    private final Deployer deployer;
    private final CompletableFuture<String> aborted = new CompletableFuture<>();
    private volatile boolean keepsSecrets;

    /** The bundle cache and the deployer's state go into {@code workFolder}. */
    Host(Installation installation, Home home, Path workFolder, Purpose purpose) throws IOException {
        this.installation = installation;
        this.home = home;
        this.purpose = purpose;
        container = new Container(this, workFolder.resolve("cache"));
        deployer = new Deployer(container.context(), home.deploy(), workFolder.resolve("plugins"), PLUGIN_DEADLINE);
        container.context().registerService(Deployment.class, deployer, null);
    }

    /** Standard output is no terminal but a log that others read, so {@link #tell} shows nothing. */
    void keepSecrets() {
        keepsSecrets = true;
    }

    /** Returns once the plugins are loaded, or throws as soon as a bundle aborts. */
    void start() throws IOException {
        CompletableFuture<Boolean> loaded = new CompletableFuture<>();
        Thread starter = new Thread(() -> load(loaded), "start");
        starter.setDaemon(true);
        starter.start();
        CompletableFuture.anyOf(loaded, aborted).join();
        if (aborted.isDone()) {
            throw new IOException(aborted.join());
        }
    }

    private void load(CompletableFuture<Boolean> loaded) {
        try {
            container.startHostBundles(installation.hostBundles(demo()));
            container.requireWorkingComponents();
            deployer.load(installation.shippedPlugins());
            if (serving()) {
                deployer.watch();
            }
            loaded.complete(true);
        } catch (IOException e) {
            abort(Causes.of(e));
        } catch (RuntimeException | Error e) {
            abort("The hub cannot start: " + Causes.root(e));
        }
    }

    /** Waits until a bundle aborts, and gives its reason. */
    String awaitAbort() {
        return aborted.join();
    }

    Deployment deployment() {
        return deployer;
    }

    <S> Optional<S> service(Class<S> type) {
        BundleContext context = container.context();
        return Optional.ofNullable(context.getServiceReference(type)).map(context::getService);
    }

    /** Whether everything stopped in time. */
    boolean stop() {
        deployer.freeze();
        return container.stop(STOP_LIMIT, deployer::stopPlugins);
    }

    @Override
    public Path home() {
        return home.root();
    }

    @Override
    public Path installation() {
        return installation.root();
    }

    @Override
    public String version() {
        return Installation.version();
    }

    @Override
    public boolean serving() {
        return purpose != Purpose.VALIDATE;
    }

    @Override
    public boolean demo() {
        return purpose == Purpose.DEMO;
    }

    @Override
    public void tell(String line) {
        if (!keepsSecrets) {
            Logging.consoleOnly(line);
        }
    }

    @Override
    public void abort(String reason) {
        // A component that aborts then throws, and the framework would bury the reason under that stack trace.
        Logging.muteStandardError();
        aborted.complete(reason);
    }
}
