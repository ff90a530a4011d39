package io.tagwell.benchmarks.compare;

import io.tagwell.benchmarks.Arguments;
import io.tagwell.it.harness.Distribution;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Runs the named contests, or all, by turns. After each one the results are saved and written up. */
public final class Comparison {
    private static final String USAGE = """
            Usage: benchmarks/compare [--runs N] [--seconds S] [--into DIR] [broker|postgres|history|scale]...
              --runs     3 by default. With 0, the saved results are only written up again.
              --seconds  how long each rate is timed, 5 by default. Warm-ups and backlogs follow it.
              --into     another folder than the checkout for the README, docs/performance.md and docs/figures
            """;

    /** One comparison, in processes of its own. It adds its figures to the run. */
    interface Contest {
        void hold(Run run) throws Exception;
    }

    private Comparison() {}

    public static void main(String[] args) throws Exception {
        Map<String, Contest> contests = new LinkedHashMap<>();
        contests.put(BrokerContest.NAME, BrokerContest::hold);
        contests.put(PostgresContest.NAME, PostgresContest::hold);
        contests.put(HistoryContest.NAME, HistoryContest::hold);
        contests.put(Scaling.NAME, Scaling::hold);
        Arguments arguments = new Arguments(args);
        int runs = arguments.take("--runs").map(Integer::parseInt).orElse(3);
        double seconds = arguments.take("--seconds").map(Double::parseDouble).orElse(5.0);
        Path root = arguments.take("--into").map(Path::of).orElse(Distribution.CHECKOUT);
        if (!contests.keySet().containsAll(arguments.rest())) {
            System.err.print(USAGE);
            System.exit(2);
        }
        if (!arguments.rest().isEmpty()) {
            contests.keySet().retainAll(arguments.rest());
        }
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(() -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
        Path scratch = Files.createTempDirectory("tagwell-peers");
        Results results = new Results(root.resolve("docs/figures/comparison.json"));
        boolean failed = false;
        for (int number = 1; number <= runs; number++) {
            for (Map.Entry<String, Contest> contest : contests.entrySet()) {
                long start = System.nanoTime();
                Run run = new Run(seconds, scratch);
                try {
                    contest.getValue().hold(run);
                    results.save(contest.getKey(), run);
                    Report.write(results, root);
                } catch (Exception | AssertionError e) {
                    // The others are still worth having.
                    e.printStackTrace(System.err);
                    failed = true;
                }
                System.err.printf(
                        "Run %d of %s took %.0f s%n%n", number, contest.getKey(), (System.nanoTime() - start) / 1e9);
            }
        }
        System.out.println(Report.write(results, root));
        System.exit(failed ? 1 : 0);
    }
}
