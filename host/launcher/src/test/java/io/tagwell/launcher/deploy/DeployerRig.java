package io.tagwell.launcher.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.launcher.fixture.TestJar;
import io.tagwell.launcher.framework.Container;
import io.tagwell.launcher.framework.Installation;
import io.tagwell.launcher.service.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;

/** A deployer on a real Felix, with {@code acme} 1.0.0 shipped. The tests decide when it looks at the folder. */
final class DeployerRig implements Launch, AutoCloseable {
    final List<String> failures = new CopyOnWriteArrayList<>();
    final CountDownLatch release = new CountDownLatch(1);
    final Path deploy;
    Duration deadline = Duration.ofSeconds(60);
    Deployer deployer;

    private final Path root;
    private final Installation installation;
    private Container container;

    DeployerRig(Path root) throws Exception {
        this.root = root;
        deploy = Files.createDirectories(root.resolve("deploy"));
        installation = TestJar.installation(root.resolve("Tagwell 100% ready+"));
        TestJar.plugin("acme", "1.0.0").writeTo(installation.root().resolve("plugins/tagwell-plugin-acme.jar"));
        TestJar.bundle("io.tagwell.engine", "1.0.0")
                .header("Export-Package", "io.tagwell.engine,com.example.json")
                .header("DynamicImport-Package", "*")
                .writeTo(installation.root().resolve("bundles/engine.jar"));
        start();
    }

    private void start() throws IOException {
        container = new Container(this, root.resolve("cache"));
        deployer = new Deployer(context(), deploy, root.resolve("state"), deadline);
        context().registerService(CountDownLatch.class, release, null);
        container.startHostBundles(installation.hostBundles(false));
        deployer.load(installation.shippedPlugins());
        deployer.listen((message, failure) -> {
            if (failure) {
                failures.add(message);
            }
        });
    }

    void restart() throws IOException {
        stop();
        start();
    }

    BundleContext context() {
        return container.context();
    }

    void drop(String name, TestJar jar) throws IOException {
        drop(name, jar.bytes());
    }

    void drop(String name, byte[] content) throws IOException {
        Files.write(deploy.resolve(name), content);
        settle();
    }

    void remove(String name) throws IOException {
        Files.delete(deploy.resolve(name));
        settle();
    }

    void settle() throws IOException {
        deployer.look();
        deployer.look();
    }

    /** What the plugins' own code answers, as {@code name version}. */
    List<String> answers() throws Exception {
        List<String> answers = new ArrayList<>();
        var references = context().getAllServiceReferences(Supplier.class.getName(), null);
        for (int i = 0; references != null && i < references.length; i++) {
            Supplier<?> plugin = (Supplier<?>) context().getService(references[i]);
            answers.add(references[i].getBundle().getSymbolicName() + " " + plugin.get());
        }
        return answers;
    }

    List<String> listed() {
        return deployer.bundles().stream()
                .map(b -> b.file() + " " + b.version() + " " + b.state())
                .toList();
    }

    List<Bundle> installedPlugins() {
        return Stream.of(context().getBundles()).filter(Isolation::isPlugin).toList();
    }

    List<String> files(String folder) throws IOException {
        try (Stream<Path> files = Files.list(root.resolve(folder))) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private void stop() {
        deployer.freeze();
        assertThat(container.stop(Duration.ofSeconds(60), deployer::stopPlugins))
                .isTrue();
    }

    @Override
    public void close() {
        release.countDown();
        stop();
    }

    @Override
    public Path home() {
        return root;
    }

    @Override
    public Path installation() {
        return home();
    }

    @Override
    public String version() {
        return "test";
    }

    @Override
    public boolean serving() {
        return true;
    }

    @Override
    public void tell(String line) {
        throw new AssertionError(line);
    }

    @Override
    public void abort(String reason) {
        throw new AssertionError(reason);
    }
}
