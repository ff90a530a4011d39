package io.tagwell.benchmarks.compare;

import static io.tagwell.benchmarks.Spread.format;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.benchmarks.Spread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the results into the manual and the README, between their markers. */
final class Report {
    static final String TAGWELL = "Tagwell";

    private static final String BEGIN = "<!-- Written by benchmarks/compare -->\n";
    private static final String END = "<!-- End of what benchmarks/compare writes -->\n";
    private static final double LATENCY_AIM_MILLIS = 5;

    private final Results results;
    private final List<Race> races;
    private final StringBuilder text = new StringBuilder();

    private Report(Results results) {
        this.results = results;
        races = Race.all(results);
    }

    /** Gives what it has written into the manual. */
    static String write(Results results, Path root) throws IOException {
        if (results.setting("runs").isEmpty()) {
            return "There are no results.";
        }
        Report report = new Report(results);
        report.conditions();
        if (!report.races.isEmpty()) {
            Files.writeString(root.resolve("docs/figures/comparison.svg"), Chart.of(report.races));
            replace(root.resolve("README.md"), report.headline());
            report.rates();
        }
        if (results.has(BrokerContest.NAME)) {
            report.latency();
        }
        if (results.has(Scaling.NAME)) {
            report.scale();
        }
        replace(root.resolve("docs/performance.md"), report.text.toString());
        return report.text.toString();
    }

    private static void replace(Path file, String figures) throws IOException {
        String page = Files.exists(file) ? Files.readString(file) : BEGIN + END;
        int from = page.indexOf(BEGIN);
        int to = page.indexOf(END, from);
        if (from < 0 || to < 0) {
            throw new IOException(file + " lacks the lines\n" + BEGIN + END);
        }
        Files.writeString(file, page.substring(0, from) + BEGIN + "\n" + figures + "\n" + page.substring(to));
    }

    private void conditions() {
        text.append("Machine: %s.\nRuns: %s, with `--seconds %s`. A figure is the median, with the range in brackets.\n"
                .formatted(
                        setting("machine", JsonNode::asText),
                        setting("runs", JsonNode::asText),
                        setting("seconds", seconds -> format(seconds.asDouble()))));
        if (!races.isEmpty()) {
            text.append("Peers: ").append(String.join(", ", results.versions())).append(".\n");
        }
    }

    private String setting(String name, Function<JsonNode, String> spelling) {
        return results.setting(name).stream().map(spelling).collect(Collectors.joining(" or "));
    }

    private void rates() {
        text.append("\n![The rates of the next table, as bars](figures/comparison.svg)\n");
        header("Work", "Product", "Durability", "A second", "With 3 ms added to each sync", "CPU seconds a million");
        for (Race race : races) {
            for (Race.Entry entry : race.entries()) {
                String work = entry.equals(race.ours()) ? race.work() + " (" + race.unit() + ")" : "";
                row(
                        work,
                        entry.name(),
                        entry.durability(),
                        entry.fast(),
                        entry.slow(),
                        format(entry.cpu().median()));
            }
        }
        header("Work", "Tagwell beside", "Aim", "Times its rate", "With 3 ms added to each sync");
        for (Race race : races) {
            for (Race.Entry peer : race.peers()) {
                row(
                        race.work(),
                        peer.name(),
                        peer.aim() == 0 ? "None" : format(peer.aim()),
                        times(race, peer, Disk.FAST),
                        times(race, peer, Disk.SLOW));
            }
        }
        double[] sealed = Stream.of(BrokerContest.NAME, PostgresContest.NAME, HistoryContest.NAME)
                .filter(contest -> results.has(contest, TAGWELL + Run.SEALED))
                .mapToDouble(
                        contest -> results.of(contest, TAGWELL + Run.SEALED).median())
                .sorted()
                .toArray();
        if (sealed.length > 0) {
            text.append("\nWhile a rate was timed, Tagwell sealed between %s and %s samples into files.\n"
                    .formatted(format(sealed[0]), format(sealed[sealed.length - 1])));
        }
    }

    private static String times(Race race, Race.Entry peer, Disk disk) {
        double times = race.timesThatOf(peer, disk);
        return format(times) + (times < peer.aim() ? ", **missed**" : "");
    }

    private void latency() {
        header("Milliseconds at 10,000 messages a second", "Median", "p99", "p99.9", "Aim for p99");
        for (Disk disk : Disk.values()) {
            double aim = latency(Latency.SYNC, disk, Latency.P99).median() + LATENCY_AIM_MILLIS;
            for (String what : List.of(Latency.SYNC, Latency.DISK, Latency.ACKNOWLEDGMENT, Latency.SUBSCRIBER)) {
                Spread p99 = latency(what, disk, Latency.P99);
                boolean bare = what.equals(Latency.SYNC) || what.equals(Latency.DISK);
                row(
                        what + (disk == Disk.SLOW ? ", 3 ms added" : ""),
                        latency(what, disk, Latency.MEDIAN),
                        p99,
                        latency(what, disk, Latency.P999),
                        bare ? "" : format(aim) + (p99.median() > aim ? ", **missed**" : ""));
            }
        }
    }

    private Spread latency(String what, Disk disk, String percentile) {
        return results.of(BrokerContest.NAME, disk.of(what) + percentile);
    }

    private void scale() {
        header("Ten times the", "Size", "Unit of work", "Units a second", "The hub's CPU for each, µs", "Growth");
        for (Scaling.Axis axis : Scaling.Axis.values()) {
            double base = results.of(Scaling.NAME, axis.at(1) + Run.CPU).median();
            for (int times : Scaling.TIMES) {
                Spread cpu = results.of(Scaling.NAME, axis.at(times) + Run.CPU);
                row(
                        times == 1 ? axis.label : "",
                        format(results.of(Scaling.NAME, axis.at(times) + Scaling.SIZE)
                                .median()),
                        axis.unit,
                        results.of(Scaling.NAME, axis.at(times)),
                        cpu,
                        times == 1 ? "" : String.format(Locale.ROOT, "%+.0f %%", 100 * (cpu.median() / base - 1)));
            }
        }
    }

    private String headline() {
        StringBuilder lines = new StringBuilder();
        for (Race race : races) {
            lines.append("- %s: %s %s a second, synced. That is %s.\n"
                    .formatted(
                            race.work(),
                            format(race.ours().fast().median()),
                            race.unit(),
                            race.peers().stream()
                                    .map(peer -> String.format(
                                            Locale.ROOT,
                                            "%.1f times %s",
                                            race.timesThatOf(peer, Disk.FAST),
                                            peer.name()))
                                    .collect(Collectors.joining(", and "))));
        }
        return lines.toString();
    }

    private void header(String... names) {
        text.append('\n');
        row((Object[]) names);
        text.append("|---".repeat(names.length)).append("|\n");
    }

    private void row(Object... cells) {
        text.append(Stream.of(cells).map(Object::toString).collect(Collectors.joining(" | ", "| ", " |\n")));
    }
}
