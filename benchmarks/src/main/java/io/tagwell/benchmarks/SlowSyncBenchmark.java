package io.tagwell.benchmarks;

import io.tagwell.it.harness.Distribution;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.nio.file.Path;

/** One pipelining QoS 1 client on the built-in broker, with 3 ms added to every sync of the hub's. */
final class SlowSyncBenchmark implements Benchmark {
    private static final int MESSAGES = 400_000;
    private static final int ONE_BY_ONE = 300;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        Path delay = SyncDelay.set(scratch.resolve("micros").toAbsolutePath(), SyncDelay.SLOW_MICROS);
        try (Hub hub = Hub.create()) {
            hub.environment("LD_PRELOAD", compile(scratch).toString())
                    .environment(SyncDelay.VARIABLE, delay.toString());
            hub.settings(Load.OPEN_BROKER).start();
            Load.publisher(hub.brokerPort(), "warm", MESSAGES, 1000).run();
            long start = System.nanoTime();
            Load.publisher(hub.brokerPort(), "plant", MESSAGES, 1000).run();
            figures.addRate("3 ms syncs: one client, 1,000 in flight", MESSAGES, start, "messages");
            // No more than 333 a second shows both that the delay is in force and that each acknowledgment waits for
            // it.
            start = System.nanoTime();
            Load.publisher(hub.brokerPort(), "single", ONE_BY_ONE, 1).run();
            figures.addRate("3 ms syncs: one client, 1 in flight", ONE_BY_ONE, start, "messages");
            Load.verify(hub, "plant", MESSAGES);
        }
    }

    private static Path compile(Path scratch) throws IOException, InterruptedException {
        Path library = scratch.resolve("slow-sync.so").toAbsolutePath();
        Path source = Distribution.CHECKOUT.resolve("benchmarks/src/main/c/slow-sync.c");
        Process compiler = new ProcessBuilder("cc", "-shared", "-fPIC", "-o", library.toString(), source.toString())
                .inheritIO()
                .start();
        if (compiler.waitFor() != 0) {
            throw new IOException("cc could not build " + source);
        }
        return library;
    }
}
