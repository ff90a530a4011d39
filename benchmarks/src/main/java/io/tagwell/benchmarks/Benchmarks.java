package io.tagwell.benchmarks;

import io.tagwell.it.harness.Distribution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the named benchmarks, or all, by turns, and prints the table for {@code docs/performance.md}. */
public final class Benchmarks {
    private Benchmarks() {}

    private static Map<String, Benchmark> all(Path data) {
        Map<String, Benchmark> all = new LinkedHashMap<>();
        all.put("start", new StartBenchmark());
        all.put("postgres", new PostgresBenchmark());
        all.put("source", new SourceBenchmark());
        all.put("slow-sync", new SlowSyncBenchmark());
        all.put("clients", new ClientsBenchmark());
        all.put("rows", new RowsBenchmark());
        all.put("sparkplug", new SparkplugBenchmark());
        all.put("kafka", new KafkaBenchmark());
        all.put("size", new SizeBenchmark(data));
        all.put("long-history", new LongHistoryBenchmark());
        all.put("many-series", new ManySeriesBenchmark());
        return all;
    }

    public static void main(String[] args) throws Exception {
        Arguments arguments = new Arguments(args);
        int runs = arguments.take("--runs").map(Integer::parseInt).orElse(3);
        Optional<Path> data = arguments.take("--data").map(Path::of);
        List<String> names = arguments.rest();
        Map<String, Benchmark> all = all(data.orElse(Path.of("")));
        if (data.isEmpty()) {
            all.remove("size");
        }
        if (!all.keySet().containsAll(names)) {
            System.err.println("Usage: benchmarks/run [--runs N] [--data DIR] [" + String.join("|", all.keySet())
                    + "]...\nWith --data, a folder of sensor logs, there is also size.");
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
