package io.tagwell.benchmarks;

import io.tagwell.it.harness.Hub;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Eight QoS 1 publishers and one QoS 1 subscriber, on the built-in broker and on a Mosquitto that stores nothing. */
final class BrokerBenchmark implements Benchmark {
    private static final int PUBLISHERS = 8;
    private static final int EACH = 100_000;
    private static final int WINDOW = 100;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        // Mosquitto gets both settings, since which is faster depends on the machine.
        for (boolean noDelay : List.of(true, false)) {
            try (Mosquitto broker = Mosquitto.start(
                    scratch, "persistence false", "max_inflight_messages 1000", "set_tcp_nodelay " + noDelay)) {
                long start = System.nanoTime();
                pass(broker.port(), "plant", EACH / 2);
                figures.addRate(
                        "8 publishers and 1 subscriber: Mosquitto, set_tcp_nodelay " + noDelay,
                        PUBLISHERS * EACH / 2,
                        start,
                        "messages");
            }
        }
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER).start();
            pass(hub.brokerPort(), "warm", EACH);
            Load.awaitHistory(hub, "warm/0");
            long start = System.nanoTime();
            pass(hub.brokerPort(), "plant", EACH);
            Load.awaitHistory(hub, "plant/0");
            figures.addRate(
                    "8 publishers and 1 subscriber: Tagwell, synced and in history",
                    PUBLISHERS * EACH,
                    start,
                    "messages");
            IntStream.range(0, PUBLISHERS).forEach(publisher -> Load.verify(hub, "plant/" + publisher, EACH));
        }
    }

    private static void pass(int port, String branch, int each) throws Exception {
        try (MqttWire subscriber = new MqttWire(port, "subscriber")) {
            subscriber.subscribe(branch + "/#");
            List<Load.Job> jobs = new ArrayList<>();
            jobs.add(() -> subscriber.receive((long) PUBLISHERS * each));
            IntStream.range(0, PUBLISHERS)
                    .forEach(publisher -> jobs.add(Load.publisher(port, branch + "/" + publisher, each, WINDOW)));
            Load.together(jobs);
        }
    }
}
