package io.tagwell.benchmarks;

import io.tagwell.it.harness.Distribution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the named benchmarks, or all, by turns, and prints the table for {@code docs/performance.md}. */
public final class Benchmarks {
    private Benchmarks() {}

    private static Map<String, Benchmark> all() {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        all.put("start", new StartBenchmark());
        all.put("postgres", new PostgresBenchmark());
        all.put("source", new SourceBenchmark());
        all.put("broker", new BrokerBenchmark());
        all.put("slow-sync", new SlowSyncBenchmark());
        all.put("clients", new ClientsBenchmark());
        all.put("rows", new RowsBenchmark());
        all.put("sparkplug", new SparkplugBenchmark());
        all.put("kafka", new KafkaBenchmark());
        return all;
    }

    public static void main(String[] args) throws Exception {
        Map<String, Benchmark> all = all();
        boolean runsGiven = args.length >= 2 && args[0].equals("--runs");
        int runs = runsGiven ? Integer.parseInt(args[1]) : 3;
        List<String> names = List.of(args).subList(runsGiven ? 2 : 0, args.length);
        if (!all.keySet().containsAll(names)) {
            System.err.println("Usage: benchmarks/run [--runs N] [" + String.join("|", all.keySet()) + "]...");
            System.exit(2);
        }
        if (!names.isEmpty()) {
            all.keySet().retainAll(names);
        }
        Path scratch = Files.createDirectories(Distribution.CHECKOUT.resolve("benchmarks/target/scratch"));
        Figures figures = new Figures();
        for (int run = 0; run < runs; run++) {
            for (Benchmark benchmark : all.values()) {
                benchmark.run(figures, scratch);
            }
        }
        System.out.printf(
                "%d runs on %d cores (%s), Java %s%n%n%s",
                runs,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                Runtime.version().feature(),
                figures.table());
    }
}
