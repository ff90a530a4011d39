package io.tagwell.it.faults;

import static io.tagwell.it.faults.Plant.until;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.it.harness.Output;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Spoils the files of a killed hub. The hub must say so, and lose no more than what was spoiled. */
final class Damage {
    private final Plant plant;
    private final Disturbances disturbances;
    private final Crashes crashes;
    private final Random random;

    Damage(Plant plant, Disturbances disturbances, Crashes crashes, Random random) {
        this.plant = plant;
        this.disturbances = disturbances;
        this.crashes = crashes;
        this.random = random;
    }

    /** One record in the midst of a backlog. */
    void segment() throws Exception {
        disturbances.breakLinks(TcpProxy::down);
        int number = plant.expected(Signal.STAMPED).length() - 1;
        plant.flow();
        crashes.kill(Crashes.Moment.TRAFFIC, false);
        flipLast("data/journal", new String(Signal.STAMPED.payload(number, 0), ISO_8859_1));
        plant.destroyed.set(number);
        disturbances.restoreLinks();
        startAndAwaitReport("journal");
    }

    /** The last commit that saved a subscription's cursor. */
    void cursor() throws Exception {
        disturbances.breakLinks(TcpProxy::down);
        crashes.kill(Crashes.Moment.TRAFFIC, false);
        flipLast("data/state", "subscription/");
        disturbances.restoreLinks();
        plant.startHub();
    }

    /** Both copies of the header of the database of events. */
    void catalog() throws Exception {
        crashes.kill(Crashes.Moment.TRAFFIC, false);
        Path file = plant.hub.home().resolve("data/catalog/catalog.mv.db");
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, 0, 8192, (byte) 'x');
        Files.write(file, bytes);
        startAndAwaitReport("catalog");
    }

    /** The first page or the footer of the newest file. */
    void parquet() throws Exception {
        disturbances.seal();
        crashes.kill(Crashes.Moment.TRAFFIC, false);
        Path file = files("data/history", ".parquet").stream()
                .max(Comparator.comparingLong(each -> part(each, "g")))
                .orElseThrow();
        byte[] bytes = Files.readAllBytes(file);
        bytes[random.nextBoolean() ? 30 : bytes.length - 20] ^= 0x55;
        Files.write(file, bytes);
        plant.startHub();
        until("a read to meet the damage", () -> {
            for (Signal signal : Signal.values()) {
                try {
                    plant.history(signal);
                } catch (AssertionError | UncheckedIOException failedAsPromised) {
                    return false;
                }
            }
            return Files.exists(file.resolveSibling(file.getFileName() + ".damaged"));
        });
        plant.hub.awaitLog(file.getFileName().toString());
        Map<Signal, BitSet> missing = plant.missingFromHistory();
        assertThat(missing.values().stream().mapToLong(BitSet::cardinality).sum())
                .as("the samples lost with %s", file)
                .isLessThanOrEqualTo(part(file, "n"));
        missing.forEach((signal, numbers) -> plant.goneFromHistory.get(signal).or(numbers));
    }

    /** Loses the whole home, some time after a backup under load. The destinations keep what they had. */
    void restore(Path archive) throws Exception {
        Map<Signal, BitSet> before = new EnumMap<>(Signal.class);
        plant.devices.forEach((signal, device) -> before.put(signal, device.acknowledged()));
        succeed(plant.hub.cli("backup", archive.toString()));
        plant.flow();
        disturbances.seal();
        plant.pause(true);
        plant.check();
        crashes.kill(Crashes.Moment.TRAFFIC, true);
        try (Stream<Path> files = Files.walk(plant.hub.home())) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
        succeed(plant.hub.cli("restore", archive.toString()));
        plant.devices.forEach((signal, device) -> {
            BitSet since = device.acknowledged();
            since.andNot(before.get(signal));
            plant.goneFromHistory.get(signal).or(since);
        });
        plant.wentBackToBackup();
        plant.startHub();
        plant.hub.rest().call("POST", "/api/resume").expect(200);
        plant.pause(false);
    }

    private static void succeed(Output output) {
        assertThat(output.exitCode()).as(output.err()).isZero();
    }

    private void startAndAwaitReport(String subject) {
        int before = plant.hub.log().length();
        plant.startHub();
        until(
                "a report of the damaged " + subject,
                () -> plant.hub
                        .log()
                        .substring(before)
                        .toLowerCase(Locale.ROOT)
                        .lines()
                        .anyMatch(line -> line.contains(subject) && line.contains("damage")));
    }

    private void flipLast(String folder, String text) throws IOException {
        List<Path> segments = files(folder, ".log");
        for (int i = segments.size() - 1; i >= 0; i--) {
            byte[] bytes = Files.readAllBytes(segments.get(i));
            int at = new String(bytes, ISO_8859_1).lastIndexOf(text);
            if (at >= 0) {
                bytes[at + random.nextInt(text.length())] ^= 0x55;
                Files.write(segments.get(i), bytes);
                return;
            }
        }
        throw new AssertionError("No segment in " + folder + " has " + text);
    }

    private List<Path> files(String folder, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(plant.hub.home().resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }

    /** A number in the name of a history file. */
    private static long part(Path file, String letter) {
        return Long.parseLong(file.getFileName().toString().replaceAll(".*_" + letter + "(\\d+)_.*", "$1"));
    }
}
