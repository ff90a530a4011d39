package io.tagwell.it.faults;

import static io.tagwell.it.faults.Plant.until;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.it.faults.Crashes.Moment;
import io.tagwell.it.faults.disk.Orders;
import io.tagwell.it.faults.disk.Orders.Order;
import io.tagwell.it.faults.disk.Seam;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * Inflicts faults on a hub under load. The seed chooses the faults, their moments and what a power cut takes. It cannot
 * choose how the threads of the processes interleave.
 */
public final class Campaign implements AutoCloseable {
    private static final int MESSAGES_A_SECOND = 40;
    /** A campaign is mostly starts. */
    private static final String QUICK_START =
            "-XX:TieredStopAtLevel=1 -XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote";

    private final Path folder;
    private final Random random;
    private final Plant plant = new Plant();
    private final Orders orders;
    private final Disturbances disturbances;
    private final Crashes crashes;
    private final Damage damage;
    private final SteppingClock clock;
    private final Map<Fault, Integer> counts = new TreeMap<>();
    private final long started = System.nanoTime();

    /** @param folder an empty one, on the file system of the temporary folder */
    public Campaign(Path folder, long seed) throws IOException, InterruptedException {
        this.folder = folder;
        random = new Random(seed);
        orders = new Orders(Files.createDirectory(folder.resolve("seam")));
        disturbances = new Disturbances(plant, random);
        crashes = new Crashes(plant, disturbances, orders, random);
        damage = new Damage(plant, disturbances, crashes, random);
        clock = new SteppingClock(plant.hub, folder);
    }

    /** Starts the servers, the hub and the traffic. */
    public void start() throws Exception {
        plant.hub
                .script(FaultyDistribution.install(folder.resolve("tagwell")))
                .environment("JAVA_OPTS", QUICK_START + " -Xmx512m -D" + Seam.PROPERTY + "=" + orders.folder());
        plant.start(folder, MESSAGES_A_SECOND);
        plant.check();
    }

    /** Deals the faults, shuffled, until there have been this many kills. It checks after a third, so they also pile up. */
    public void run(int kills, List<Fault> faults) throws Exception {
        List<Fault> deck = new ArrayList<>();
        while (crashes.kills() < kills) {
            if (deck.isEmpty()) {
                deck.addAll(faults);
                Collections.shuffle(deck, random);
            }
            inflict(deck.remove(0));
            if (random.nextInt(3) == 0) {
                check();
            }
        }
        finish();
    }

    public void inflict(Fault fault) throws Exception {
        say(fault.toString());
        counts.merge(fault, 1, Integer::sum);
        switch (fault) {
            case KILL, POWER_CUT ->
                crash(Moment.values()[random.nextInt(Moment.values().length)], fault == Fault.POWER_CUT);
            case LINKS_DOWN -> breakLinks(TcpProxy::down);
            case LINKS_SLOW -> breakLinks(link -> link.slow(Duration.ofMillis(200)));
            case LINKS_SWALLOW -> breakLinks(random.nextBoolean() ? TcpProxy::swallow : TcpProxy::swallowReplies);
            case NEW_BUNDLE -> disturbances.replaceBundle();
            case NEW_CONFIGURATION -> disturbances.replaceConfiguration();
            case NEW_MODEL -> disturbances.replaceModel();
            case FULL_DISK -> fillDisk();
            case FAILING_SYNC -> failSyncs();
            case DAMAGED_SEGMENT -> damage.segment();
            case DAMAGED_PARQUET -> damage.parquet();
            case DAMAGED_CURSOR -> damage.cursor();
            case DAMAGED_CATALOG -> damage.catalog();
            case CLOCK_STEPS -> stepClock();
            case OLD_BACKUP -> damage.restore(folder.resolve("backup.zip"));
        }
        plant.flow();
    }

    void crash(Moment moment, boolean powerCut) throws Exception {
        say((powerCut ? "  a power cut in " : "  a kill in ") + moment);
        crashes.crash(moment, powerCut);
        plant.flow();
    }

    private void breakLinks(Consumer<TcpProxy> breakage) throws InterruptedException {
        disturbances.breakLinks(breakage);
        disturbances.restoreLinks();
    }

    /** Someone else fills it, so that writes fail before the hub sees its reserve go. */
    private void fillDisk() throws Exception {
        failUntilWithdrawn(Order.REFUSE_WRITES);
        orders.give(Order.REPORT_NO_SPACE);
        until("the hub to say that it cannot store", () -> !plant.hub.isHealthy());
        disturbances.linger(1000);
        orders.withdraw(Order.REFUSE_WRITES, Order.REPORT_NO_SPACE);
        awaitResumption();
    }

    /** What a failed sync has cost stays in the page cache, and shows at the next power cut. */
    private void failSyncs() throws Exception {
        failUntilWithdrawn(Order.FAIL_SYNCS);
        disturbances.linger(1000);
        orders.withdraw(Order.FAIL_SYNCS);
        plant.flow();
        awaitResumption();
    }

    /** A hub that could not store wants a rebirth. One that is offered spares the wait for its request. */
    private void awaitResumption() {
        until("the hub to resume", plant.hub::isHealthy);
        plant.devices.get(Signal.SPARKPLUG).beBornAgain();
    }

    private void failUntilWithdrawn(Order order) throws IOException {
        orders.withdraw(Order.FAILED);
        orders.give(order);
        until("the disk to fail", () -> orders.has(Order.FAILED));
    }

    /** A client that times its waits by the wall clock stands still after a step back, until the hub gives up on it. */
    private void stepClock() throws Exception {
        plant.check();
        int logged = plant.hub.log().length();
        plant.clockWentBack();
        clock.set(Duration.ofHours(-3));
        plant.flow();
        plant.check();
        assertThat(plant.hub.log().substring(logged)).doesNotContain("The plugin did not answer");
        for (Duration ahead : List.of(Duration.ofHours(26), Duration.ZERO)) {
            clock.set(ahead);
            plant.flow();
        }
    }

    /** Takes the journal's sync away, and cuts the power. The next {@link #check} must fail. */
    public void cutPowerWithoutJournalSync() throws Exception {
        orders.give(Order.SKIP_SYNCS, "journal");
        plant.flow();
        crashes.kill(Moment.TRAFFIC, false);
        crashes.cutPower(Seam.WORST_LUCK);
        plant.startHub();
        plant.flow();
    }

    /** @throws AssertionError if a promise is broken for a value that is acknowledged by now */
    public void check() {
        plant.check();
        say("checked " + plant.acknowledged() + " values after " + crashes.kills() + " kills"
                + (plant.slowest().isEmpty() ? "" : ", and waited long for " + plant.slowest()));
    }

    /** Checks with the traffic at rest, and prints what was done. */
    public void finish() {
        plant.pause(true);
        check();
        plant.awaitNoBacklog();
        System.out.println(counts.toString());
        System.out.println(crashes.summary());
        plant.pause(false);
    }

    /** The end of the hub's log, and its status if it has one. */
    public String evidence() {
        String log = plant.hub.log();
        return log.substring(Math.max(0, log.length() - 20_000))
                + (plant.hub.isHealthy() ? plant.hub.rest().get("/api/status") : "");
    }

    private void say(String text) {
        System.out.println("%4d s %s".formatted((System.nanoTime() - started) / 1_000_000_000, text));
    }

    @Override
    public void close() throws IOException {
        plant.close();
    }
}
