package io.tagwell.it.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;

/**
 * What a hub's process holds after a full collection. Start the hub with {@code -XX:SoftRefLRUPolicyMSPerMB=0}, or soft
 * references keep old bundles until memory is short.
 *
 * @param histogram a line for each loaded copy of a class that has instances
 * @param threads the names of the Java threads
 */
public record Footprint(List<String> histogram, List<String> threads) {
    private static final String BUNDLE_LOADER = "org.apache.felix.framework.BundleWiringImpl$BundleClassLoader";
    private static final Pattern JAVA_THREAD = Pattern.compile("(?m)^\"(.*)\" #\\d+ ");

    /** How many more threads of one name there may be, since the hub's own pools grow with the load. */
    private static final int POOL_GROWTH = 2;

    public static Footprint of(Hub hub) throws IOException, InterruptedException {
        return new Footprint(
                jcmd(hub, "GC.class_histogram").lines().toList(),
                JAVA_THREAD
                        .matcher(jcmd(hub, "Thread.print"))
                        .results()
                        .map(match -> match.group(1))
                        .toList());
    }

    /**
     * Waits until the hub has one copy of the plugin, no more class loaders than bundles, and no more threads than it
     * had but those of its own pools. A library's loader is made on first use, so the earlier count is no bound.
     *
     * @param pluginClass a class of the replaced plugin that always has instances, and must be loaded once
     */
    public Footprint awaitNoMore(Hub hub, String pluginClass) {
        AtomicReference<Footprint> last = new AtomicReference<>();
        await("the old revisions to go")
                .atMost(Duration.ofSeconds(90))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1))
                .untilAsserted(() -> {
                    Footprint now = of(hub);
                    last.set(now);
                    assertThat(now.linesOf(pluginClass)).hasSize(1);
                    assertThat(now.bundleLoaders()).as("bundle class loaders").isLessThanOrEqualTo(installedBundles());
                    List<String> added = now.threadKinds();
                    threadKinds().forEach(added::remove);
                    assertThat(added).as("added threads").hasSizeLessThanOrEqualTo(POOL_GROWTH);
                });
        System.out.printf("Before: %s%nAfter: %s%n", this, last.get());
        return last.get();
    }

    /** Names without their numbers. The web server's pool is the load's, and no plugin runs on it. */
    private List<String> threadKinds() {
        return new ArrayList<>(threads.stream()
                .filter(name -> !name.startsWith("http"))
                .map(name -> name.replaceAll("\\d+", ""))
                .toList());
    }

    private static int installedBundles() throws IOException {
        return Distribution.filesIn(Distribution.FOLDER.resolve("bundles")).size()
                + Distribution.filesIn(Distribution.FOLDER.resolve("plugins")).size();
    }

    private int bundleLoaders() {
        return Integer.parseInt(linesOf(BUNDLE_LOADER).get(0).strip().split("\\s+")[1]);
    }

    private List<String> linesOf(String className) {
        return histogram.stream().filter(line -> line.endsWith(" " + className)).toList();
    }

    private static String jcmd(Hub hub, String command) throws IOException, InterruptedException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        Output output = Output.of(new ProcessBuilder(jcmd.toString(), Long.toString(hub.pid()), command));
        assertThat(output.exitCode()).as(output.out() + output.err()).isZero();
        return output.out();
    }

    @Override
    public String toString() {
        return bundleLoaders() + " bundle class loaders, " + threads.size() + " threads " + threads;
    }
}
