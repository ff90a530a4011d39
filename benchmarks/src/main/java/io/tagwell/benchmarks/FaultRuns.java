package io.tagwell.benchmarks;

import io.tagwell.it.faults.Campaign;
import io.tagwell.it.faults.Fault;
import io.tagwell.it.faults.Soak;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The long runs of the fault campaign. The exit code is 1 if one finds a fault. */
public final class FaultRuns {
    private static final String USAGE = """
            Usage: benchmarks/faults campaign SEED KILLS [FAULT...]
                   benchmarks/faults soak SEED MINUTES
            Faults: """;
    private static final int CRASHES_TO_ONE_OF_EACH_OTHER = 7;
    private static final int SOAK_MESSAGES_A_SECOND = 100;

    private FaultRuns() {}

    public static void main(String[] args) throws Exception {
        if (args.length < 3 || !args[0].matches("campaign|soak") || !(args[1] + " " + args[2]).matches("\\d+ \\d+")) {
            System.err.println(USAGE + " " + List.of(Fault.values()));
            System.exit(2);
        }
        long seed = Long.parseLong(args[1]);
        int size = Integer.parseInt(args[2]);
        Path folder = Files.createTempDirectory("tagwell-faults");
        try {
            if (args[0].equals("soak")) {
                new Soak(System.out).run(folder, seed, Duration.ofMinutes(size), SOAK_MESSAGES_A_SECOND);
            } else {
                campaign(folder, seed, size, faults(List.of(args).subList(3, args.length)));
            }
        } finally {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static List<Fault> faults(List<String> names) {
        List<Fault> faults = new ArrayList<>();
        names.forEach(name -> faults.add(Fault.valueOf(name.toUpperCase(Locale.ROOT))));
        if (faults.isEmpty()) {
            faults.addAll(List.of(Fault.values()));
            faults.addAll(Collections.nCopies(CRASHES_TO_ONE_OF_EACH_OTHER - 1, Fault.KILL));
            faults.addAll(Collections.nCopies(CRASHES_TO_ONE_OF_EACH_OTHER - 1, Fault.POWER_CUT));
        }
        return faults;
    }

    private static void campaign(Path folder, long seed, int kills, List<Fault> faults) throws Exception {
        try (Campaign campaign = new Campaign(folder, seed)) {
            try {
                campaign.start();
                campaign.run(kills, faults);
            } catch (Exception | AssertionError failure) {
                System.err.println(campaign.evidence());
                throw failure;
            }
        }
    }
}
