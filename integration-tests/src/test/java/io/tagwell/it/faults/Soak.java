package io.tagwell.it.faults;

import io.tagwell.it.harness.Output;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the distribution as it is shipped, in a 512 MB heap, under traffic and disturbances, and measures it each minute. */
public final class Soak {
    private static final Duration ROUND = Duration.ofMinutes(1);
    private static final double GROWTH_ALLOWED = 1.1;

    private final Map<String, List<Long>> measures = new LinkedHashMap<>();
    private final PrintStream out;

    public Soak(PrintStream out) {
        this.out = out;
    }

    /** @throws AssertionError if a value is lost, or a measure of the last quarter is a tenth above that of the second */
    public void run(Path folder, long seed, Duration length, int perSecond) throws Exception {
        try (Plant plant = new Plant()) {
            plant.hub.environment("JAVA_OPTS", "-Xmx512m -XX:SoftRefLRUPolicyMSPerMB=0");
            plant.start(folder, perSecond);
            Disturbances disturbances = new Disturbances(plant, new Random(seed));
            long start = System.nanoTime();
            for (int round = 1; System.nanoTime() - start < length.toNanos(); round++) {
                disturb(disturbances, round);
                Thread.sleep(Math.max(0, (start + round * ROUND.toNanos() - System.nanoTime()) / 1_000_000));
                out.printf(
                        "%4d s, %d acknowledged: %s%n",
                        (System.nanoTime() - start) / 1_000_000_000, plant.acknowledged(), measure(plant.hub.pid()));
            }
            List<String> growing = summarize();
            plant.pause(true);
            plant.check();
            out.printf("All %d acknowledged values are in history and at each destination.%n", plant.acknowledged());
            if (!growing.isEmpty()) {
                throw new AssertionError("Not flat: " + growing);
            }
        }
    }

    private static void disturb(Disturbances disturbances, int round) throws Exception {
        switch (round % 5) {
            case 0 -> disturbances.breakLinks(TcpProxy::down);
            case 1 -> disturbances.replaceConfiguration();
            case 2 -> disturbances.breakLinks(TcpProxy::swallow);
            case 3 -> disturbances.replaceBundle();
            default -> {
                disturbances.beginBackfill();
                disturbances.finishBackfill();
            }
        }
        disturbances.restoreLinks();
        disturbances.replaceModel();
        disturbances.seal();
    }

    private Map<String, Long> measure(long pid) throws IOException, InterruptedException {
        Path process = Path.of("/proc/" + pid);
        Map<String, Long> now = new LinkedHashMap<>();
        now.put("live heap, KiB", number(jcmd(pid, "GC.class_histogram"), "Total +\\d+ +(\\d+)") / 1024);
        now.put("metaspace, KiB", number(jcmd(pid, "GC.heap_info"), "Metaspace +used (\\d+)K"));
        String status = Files.readString(process.resolve("status"));
        now.put("resident, KiB", number(status, "VmRSS:\\s+(\\d+)"));
        now.put("threads", number(status, "Threads:\\s+(\\d+)"));
        try (Stream<Path> files = Files.list(process.resolve("fd"))) {
            now.put("open files", files.count());
        }
        now.forEach((name, value) ->
                measures.computeIfAbsent(name, unused -> new ArrayList<>()).add(value));
        return now;
    }

    /** Prints the median of each quarter, and gives the measures that grew. The first quarter is for warming up. */
    private List<String> summarize() {
        List<String> growing = new ArrayList<>();
        measures.forEach((name, values) -> {
            List<Long> medians = new ArrayList<>();
            for (int quarter = 0; quarter < 4; quarter++) {
                List<Long> part = values.subList(values.size() * quarter / 4, (values.size() * (quarter + 1) + 3) / 4);
                medians.add(part.stream().sorted().toList().get(part.size() / 2));
            }
            out.println(name + ", by quarter: " + medians);
            if (medians.get(3) > medians.get(1) * GROWTH_ALLOWED) {
                growing.add(name);
            }
        });
        return growing;
    }

    private static String jcmd(long pid, String command) throws IOException, InterruptedException {
        Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
        return Output.of(new ProcessBuilder(jcmd.toString(), Long.toString(pid), command), Duration.ofMinutes(5))
                .out();
    }

    private static long number(String text, String pattern) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }
}
