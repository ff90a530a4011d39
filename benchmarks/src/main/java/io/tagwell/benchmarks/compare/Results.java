package io.tagwell.benchmarks.compare;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.management.OperatingSystemMXBean;
import io.tagwell.benchmarks.Spread;
import io.tagwell.it.harness.Json;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The figures of every run, in a file. A contest's first run replaces its earlier ones, and leaves the others'. */
final class Results {
    private static final int VERSION = 1;

    private final Path file;
    private final ObjectNode contests;
    private final Set<String> renewed = new HashSet<>();

    Results(Path file) throws IOException {
        this.file = file;
        JsonNode saved = Json.parse(Files.exists(file) ? Files.readString(file) : "{}");
        contests = saved.path("version").asInt() == VERSION
                ? saved.withObjectProperty("contests")
                : JsonNodeFactory.instance.objectNode();
    }

    void save(String name, Run run) throws IOException {
        if (renewed.add(name)) {
            contests.putObject(name).put("machine", machine(run.scratch)).put("seconds", run.seconds);
        }
        ObjectNode contest = contests.withObjectProperty(name);
        contest.put("runs", contest.path("runs").asInt() + 1);
        run.versions.forEach(contest.withObjectProperty("versions")::put);
        run.figures.forEach((figure, value) -> contest.withObjectProperty("figures")
                .withArrayProperty(figure)
                .add(BigDecimal.valueOf(value).round(new MathContext(4)).doubleValue()));
        ObjectNode all = JsonNodeFactory.instance.objectNode().put("version", VERSION);
        Path next = Files.createDirectories(file.toAbsolutePath().getParent()).resolve(file.getFileName() + ".next");
        Files.writeString(next, all.<ObjectNode>set("contests", contests).toPrettyString() + "\n");
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }

    boolean has(String contest) {
        return contests.has(contest);
    }

    boolean has(String contest, String figure) {
        return contests.path(contest).path("figures").has(figure);
    }

    Spread of(String contest, String figure) {
        return Spread.of(contests.path(contest)
                .path("figures")
                .required(figure)
                .valueStream()
                .map(JsonNode::asDouble)
                .toList());
    }

    /** The different values that the contests have for {@code machine}, {@code seconds} or {@code runs}. */
    List<JsonNode> setting(String name) {
        return contests.valueStream().map(each -> each.path(name)).distinct().toList();
    }

    List<String> versions() {
        return contests.valueStream()
                .flatMap(contest -> contest.path("versions").propertyStream())
                .map(product -> product.getKey() + " " + product.getValue().asText())
                .distinct()
                .toList();
    }

    private static String machine(Path scratch) throws IOException {
        byte[] processor = new ProcessBuilder("env", "LC_ALL=C", "lscpu")
                .start()
                .getInputStream()
                .readAllBytes();
        return "%d cores (%s, %s), %.0f GB of memory, %s on Linux, Java %d"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        new String(processor, StandardCharsets.UTF_8)
                                .lines()
                                .filter(line -> line.startsWith("Model name:"))
                                .map(line -> line.replaceFirst(".*: *", ""))
                                .findFirst()
                                .orElse("unnamed"),
                        System.getProperty("os.arch"),
                        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                                        .getTotalMemorySize()
                                / 1e9,
                        Files.getFileStore(scratch).type(),
                        Runtime.version().feature());
    }
}
