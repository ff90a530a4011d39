package io.tagwell.it.faults;

import static io.tagwell.it.faults.Plant.until;

import io.tagwell.it.harness.PluginJars;
import io.tagwell.mqtt.fixture.TcpProxy;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** What happens around a hub that keeps running: broken links, replacements, seals and backfills. */
final class Disturbances {
    private final Plant plant;
    private final Random random;
    private int revision;
    private int backfilledUpTo = 1;

    Disturbances(Plant plant, Random random) {
        this.plant = plant;
        this.random = random;
    }

    /** Lets the traffic run for a random while. No check depends on how long. */
    void linger(int maxMillis) throws InterruptedException {
        Thread.sleep(random.nextInt(maxMillis));
    }

    void breakLinks(Consumer<TcpProxy> breakage) throws InterruptedException {
        plant.destinations.links.values().forEach(breakage);
        plant.flow();
        linger(1000);
    }

    void restoreLinks() {
        plant.destinations.links.values().forEach(TcpProxy::restore);
    }

    void replaceConfiguration() {
        plant.hub.bridge(plant.destinations.bridges(++revision));
        String linger = Integer.toString(Destinations.setting(revision));
        until(
                "the new configuration",
                () -> plant.hub
                        .rest()
                        .get("/api/destinations/kafka")
                        .findValuesAsText("LingerMs")
                        .contains(linger));
    }

    void replaceModel() {
        plant.hub
                .rest()
                .call("PUT", "/api/model/main/default", Plant.model(++revision))
                .expect(200);
    }

    /** Each destination's id is also the name of its plugin. */
    void replaceBundle() throws IOException {
        List<String> plugins = Destinations.IDS;
        byte[] jar = PluginJars.shipped(plugins.get(random.nextInt(plugins.size())), "1.0." + ++revision);
        plant.hub
                .rest()
                .call("POST", "/api/bundles", "application/java-archive", jar)
                .expect(201);
    }

    void seal() {
        plant.hub.rest().call("POST", "/api/historian/seal").expect(204);
    }

    /** Has PostgreSQL sent the stamped values since the last backfill, over a link so slow that the job lasts. */
    void beginBackfill() {
        BitSet numbers = plant.expected(Signal.STAMPED);
        int end = numbers.length();
        numbers.clear(0, backfilledUpTo);
        numbers.andNot(plant.goneFromHistory.get(Signal.STAMPED));
        plant.destinations.links.get("sql").slow(Duration.ofMillis(30));
        String job = "{\"subscriptionName\": \"plant\", \"from\": \"%s\", \"to\": \"%s\"}"
                .formatted(Signal.time(backfilledUpTo), Signal.time(end));
        plant.hub
                .rest()
                .call("POST", "/api/destinations/sql/subscriptions/backfill", job)
                .expect(202);
        plant.backfilled.or(numbers);
        backfilledUpTo = end;
    }

    boolean isBackfilling() {
        return plant.hub
                .rest()
                .get("/api/destinations/sql/backfills")
                .findValuesAsText("status")
                .contains("Running");
    }

    void finishBackfill() {
        plant.destinations.links.get("sql").slow(Duration.ZERO);
        until("the backfill", () -> !isBackfilling());
    }
}
