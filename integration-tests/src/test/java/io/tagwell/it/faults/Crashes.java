package io.tagwell.it.faults;

import static io.tagwell.it.faults.Plant.until;

import io.tagwell.it.faults.disk.Orders;
import io.tagwell.it.faults.disk.Orders.Order;
import io.tagwell.it.faults.disk.UnsyncedBytes;
import io.tagwell.it.faults.disk.UnsyncedNames;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.random.RandomGenerator;

/** Kills the hub at a chosen kind of moment, cuts its power or not, and starts it again. */
final class Crashes {
    enum Moment {
        TRAFFIC,
        SLOW_SYNCS,
        SWALLOWING_LINKS,
        REPLACEMENT,
        RECOVERY,
        PLUGINS_LOADING,
        SEALING,
        COMPACTION,
        THINNING,
        BACKFILL
    }

    private static final int MAX_CRASH_LOOP = 8;

    /** For each moment, the kills and how many of them were power cuts too. */
    private final Map<Moment, int[]> counts = new TreeMap<>();

    private final Plant plant;
    private final Disturbances disturbances;
    private final Orders orders;
    private final Random random;
    private long bytesAtStake;
    private int namesUndone;

    Crashes(Plant plant, Disturbances disturbances, Orders orders, Random random) {
        this.plant = plant;
        this.disturbances = disturbances;
        this.orders = orders;
        this.random = random;
    }

    void crash(Moment moment, boolean powerCut) throws Exception {
        kill(reach(moment), powerCut);
        if (moment != Moment.BACKFILL) {
            disturbances.restoreLinks();
        }
        plant.startHub();
        disturbances.finishBackfill();
    }

    /** Gives the moment that it is really in. */
    private Moment reach(Moment moment) throws Exception {
        switch (moment) {
            case TRAFFIC -> disturbances.linger(1000);
            case SLOW_SYNCS -> {
                orders.give(Order.SLOW_SYNCS, "40");
                disturbances.linger(1000);
            }
            case SWALLOWING_LINKS -> disturbances.breakLinks(TcpProxy::swallow);
            case REPLACEMENT -> {
                disturbances.replaceConfiguration();
                disturbances.replaceModel();
                disturbances.linger(100);
            }
            case RECOVERY, PLUGINS_LOADING -> {
                return crashLoop(moment);
            }
            case SEALING -> sealUntilTrapped("EmbeddedHistory.sealFrozen");
            case COMPACTION -> sealUntilTrapped("embedded.Compactor");
            case THINNING -> {
                disturbances.breakLinks(TcpProxy::down);
                sealUntilTrapped("SegmentThinner");
            }
            case BACKFILL -> {
                disturbances.beginBackfill();
                disturbances.linger(150);
                return disturbances.isBackfilling() ? moment : Moment.TRAFFIC;
            }
        }
        return moment;
    }

    /** Kills several starts in a row, so that each recovers from what the last left half done. */
    private Moment crashLoop(Moment moment) throws Exception {
        Moment reached = Moment.TRAFFIC;
        for (int starts = 1 + random.nextInt(MAX_CRASH_LOOP); starts > 0; starts--) {
            kill(reached, random.nextBoolean());
            if (moment == Moment.RECOVERY) {
                orders.give(Order.TRAP, 1 + random.nextInt(25) + " io.tagwell");
                plant.hub.launch();
                until("recovery", () -> orders.has(Order.TRAPPED));
            } else {
                plant.hub.launch();
                plant.flow();
                disturbances.linger(500);
            }
            reached = plant.hub.isHealthy() ? Moment.TRAFFIC : moment;
        }
        return reached;
    }

    private void sealUntilTrapped(String method) {
        orders.give(Order.TRAP, 1 + random.nextInt(8) + " " + method);
        until(method, () -> {
            plant.flow();
            // The reply never comes if the seal itself is trapped.
            CompletableFuture<Void> seal =
                    CompletableFuture.runAsync(disturbances::seal, task -> new Thread(task).start());
            until("a seal", () -> seal.isDone() || orders.has(Order.TRAPPED));
            return orders.has(Order.TRAPPED);
        });
    }

    void kill(Moment moment, boolean powerCut) throws IOException {
        plant.hub.kill();
        orders.withdraw(Order.values());
        int[] count = counts.computeIfAbsent(moment, unused -> new int[2]);
        count[0]++;
        if (powerCut) {
            count[1]++;
            // A generator of its own, so that timing does not change what the seed chooses next.
            cutPower(new Random(random.nextLong()));
        }
    }

    void cutPower(RandomGenerator luck) throws IOException {
        bytesAtStake += new UnsyncedBytes(orders.folder()).cut(luck);
        namesUndone += new UnsyncedNames(orders.folder()).cut(luck);
    }

    int kills() {
        return counts.values().stream().mapToInt(count -> count[0]).sum();
    }

    String summary() {
        StringBuilder text = new StringBuilder();
        counts.forEach((moment, count) ->
                text.append("%s: %d kills, %d with a power cut%n".formatted(moment, count[0], count[1])));
        return text
                + "The cuts met %d unsynced bytes, and undid %d changes of names.".formatted(bytesAtStake, namesUndone);
    }
}
