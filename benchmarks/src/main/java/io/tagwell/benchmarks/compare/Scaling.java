package io.tagwell.benchmarks.compare;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.MqttWire;
import io.tagwell.benchmarks.discard.DiscardFactory;
import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.PluginJars;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a unit of work costs the hub, at one size and at ten times that. */
final class Scaling {
    static final String NAME = "scale";
    static final String SIZE = ", size";

    /** What is multiplied, and the unit of work. */
    enum Axis {
        SERIES("Series", "sample"),
        CLIENTS("Clients", "message"),
        DESTINATIONS("Destinations", "message"),
        BACKLOG("Messages in a backlog", "row"),
        LAGGARDS("Destinations that share a backlog", "row");

        final String label;
        final String unit;

        Axis(String label, String unit) {
            this.label = label;
            this.unit = unit;
        }

        String at(int times) {
            return label + " x" + times;
        }
    }

    static final List<Integer> TIMES = List.of(1, 10);

    private static final int TOPICS = 1000;
    private static final double TIMED = 1;
    private static final String DESTINATION = """
            "out%d": {"name": "out%1$d", "type": "Discard", "enabled": %b, "config": {
              "Subscriptions": {"all": {"Mode": "Topic", "TopicFilter": "%s/%1$d/#"}}}}""";

    private final Run run;
    private final Hub hub;

    private Scaling(Run run, Hub hub) {
        this.run = run;
        this.hub = hub;
    }

    static void hold(Run run) throws Exception {
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER)
                    .deploy("discard.jar", PluginJars.build("discard", "1.0.0", DiscardFactory.class))
                    .start();
            Scaling scaling = new Scaling(run, hub);
            scaling.destinations();
            scaling.backlog();
            scaling.laggards();
            scaling.clients();
            // Last, since series stay.
            scaling.series();
        }
    }

    /** The same topics are shared out among more destinations, so that each has a tenth of the messages. */
    private void destinations() throws Exception {
        int steps = 0;
        for (int times : TIMES) {
            int count = 10 * times;
            String branch = "fan" + times;
            configure(branch, count, true);
            Load.until(() -> entries().filter(Scaling::isRunning).count() == count);
            Work work = messages -> {
                long rows = deliveredRows() + messages;
                publish(branch, count, messages);
                awaitRows(rows);
            };
            steps = warm(work, steps, 1.5);
            measure(Axis.DESTINATIONS, times, count, work, steps, 1);
            removeDestinations();
        }
    }

    /** The clock starts when the destination is enabled, so it includes the reload. */
    private void backlog() throws Exception {
        configure("held", 1, true);
        hub.awaitStatus("out0", "Running");
        int base = (int) (100_000 * run.seconds / 3);
        Work drain = drain("held", 1);
        fillBacklog("held", 1, 2 * base);
        drain.pass(2 * base);
        for (int times : TIMES) {
            fillBacklog("held", 1, times * base);
            measure(Axis.BACKLOG, times, times * base, drain, times * base, 1);
        }
        removeDestinations();
    }

    /** More for each than its queue in memory holds. */
    private void laggards() throws Exception {
        int messages = (int) (400_000 * run.seconds);
        for (int times : TIMES) {
            int count = 10 * times;
            String branch = "lag" + times;
            configure(branch, count, true);
            Load.until(() -> entries().filter(Scaling::isRunning).count() == count);
            fillBacklog(branch, count, messages);
            measure(Axis.LAGGARDS, times, count, drain(branch, count), messages, 1);
            removeDestinations();
        }
    }

    private Work drain(String branch, int destinations) {
        return messages -> {
            long rows = deliveredRows() + messages;
            configure(branch, destinations, true);
            awaitRows(rows);
        };
    }

    private void fillBacklog(String branch, int destinations, int messages) throws IOException {
        configure(branch, destinations, false);
        Load.until(() -> entries().noneMatch(Scaling::isRunning));
        publish(branch, destinations, messages);
        hub.rest().call("POST", "/api/historian/seal").expect(204);
    }

    private void clients() throws Exception {
        int steps = 0;
        for (int times : TIMES) {
            try (Fleet fleet = new Fleet(hub.brokerPort(), "fleet" + times, 100 * times)) {
                steps = warm(fleet, steps, 0.4);
                measure(Axis.CLIENTS, times, 200 * times, fleet, steps, Fleet.BURST);
            }
        }
    }

    private void series() throws Exception {
        int steps = 0;
        for (int times : TIMES) {
            int devices = 1000 * times;
            HubFeed feed = new HubFeed(hub, new Readings("plant" + times, devices), 1);
            feed.pass(devices);
            steps = warm(feed, steps, 0.4);
            measure(Axis.SERIES, times, devices * Readings.FIELDS.size(), feed, steps, Readings.FIELDS.size());
            feed.verify();
        }
    }

    /** Gives the steps to time. The small size finds how many that is, and the large one does the same. */
    private int warm(Work work, int stepsOfSmall, double multiple) throws Exception {
        if (stepsOfSmall == 0) {
            return run.steps(run.warm(work, multiple), TIMED);
        }
        work.pass(stepsOfSmall / 2);
        return stepsOfSmall;
    }

    private void measure(Axis axis, int times, int size, Work work, int steps, int unitsPerStep) throws Exception {
        double before = Cpu.withoutCompilers(hub.pid());
        double pace = Run.time(work, steps);
        run.add(axis.at(times) + Run.CPU, (Cpu.withoutCompilers(hub.pid()) - before) * 1e6 / steps / unitsPerStep);
        run.add(axis.at(times), pace * unitsPerStep);
        run.add(axis.at(times) + SIZE, size);
    }

    private void publish(String branch, int destinations, int messages) throws IOException {
        try (MqttWire gateway = new MqttWire(hub.brokerPort(), "gateway")) {
            gateway.publish(
                    n -> branch + "/" + n % destinations + "/" + n % TOPICS,
                    messages,
                    1000,
                    n -> ("{\"n\":" + n + ",\"temperature\":2" + n % 7 + ".5,\"running\":true,\"size\":" + n % 9 + "}")
                            .getBytes(UTF_8));
        }
    }

    private void configure(String branch, int destinations, boolean enabled) {
        hub.bridge(IntStream.range(0, destinations)
                .mapToObj(number -> DESTINATION.formatted(number, enabled, branch))
                .collect(Collectors.joining(",", "{\"bridges\": {", "}}")));
    }

    private void removeDestinations() {
        List<String> ids = entries().map(entry -> entry.path("id").asText()).toList();
        hub.bridge("{}");
        Load.until(() -> entries().noneMatch(Scaling::isRunning));
        ids.forEach(id -> hub.rest().call("DELETE", "/api/destinations/" + id + "?discard=true"));
        Load.until(() -> entries().findAny().isEmpty());
    }

    private void awaitRows(long rows) {
        // Seldom, since the status of a hundred backlogs is work for the hub too.
        await().pollInterval(Duration.ofMillis(100))
                .atMost(Duration.ofMinutes(2))
                .until(() -> deliveredRows() >= rows);
        if (deliveredRows() != rows) {
            throw new IllegalStateException(deliveredRows() + " rows were delivered, not " + rows);
        }
    }

    private long deliveredRows() {
        return entries()
                .mapToLong(entry -> entry.path("deliveredRows").asLong())
                .sum();
    }

    private Stream<JsonNode> entries() {
        return hub.rest().get("/api/status").path("destinations").valueStream();
    }

    private static boolean isRunning(JsonNode entry) {
        return entry.path("status").asText().equals("Running");
    }
}
