package io.tagwell.benchmarks.compare;

import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.MqttWire;
import io.tagwell.it.harness.Hub;
import io.tagwell.mqtt.fixture.Mosquitto;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Eight publishers and one subscriber at QoS 1, on Mosquitto and on the built-in broker; and then the latter's latency. */
final class BrokerContest {
    static final String NAME = "broker";
    static final String MOSQUITTO = "Mosquitto";
    static final String MOSQUITTO_NO_DELAY = "Mosquitto with set_tcp_nodelay";

    private BrokerContest() {}

    static void hold(Run run) throws Exception {
        // Which is faster depends on the machine.
        for (String name : List.of(MOSQUITTO, MOSQUITTO_NO_DELAY)) {
            try (Mosquitto broker = mosquitto(run, name.equals(MOSQUITTO_NO_DELAY));
                    Relayed relayed = new Relayed(broker.port())) {
                run.race(name, relayed, Publishers.COUNT, 0.15, 1, Disk.FAST);
            }
        }
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER).start();
            try (Stored stored = new Stored(hub)) {
                run.race(Report.TAGWELL, stored, Publishers.COUNT, 2, 1, Disk.FAST, Disk.SLOW);
            }
        }
        // Another hub, since one that has just had a flood seals in a hurry.
        try (Hub hub = Hub.create()) {
            hub.settings(Load.OPEN_BROKER).start();
            Latency.measure(run, hub);
        }
    }

    /** It stores nothing, and drops nothing for a subscriber that falls behind. */
    static Mosquitto mosquitto(Run run, boolean noDelay) throws IOException {
        Mosquitto broker = Mosquitto.start(
                run.scratch, "persistence false", "max_inflight_messages 1000", "set_tcp_nodelay " + noDelay);
        run.versions.put(MOSQUITTO, broker.log().replaceFirst("(?s).*?version (\\S+).*", "$1"));
        return broker;
    }

    private static class Relayed implements Contender, Closeable {
        final Publishers publishers;
        private final MqttWire subscriber;
        private long received;
        private long sum;

        Relayed(int port) throws IOException {
            publishers = new Publishers(port);
            subscriber = new MqttWire(port, "subscriber");
            subscriber.subscribe("plant/#");
        }

        @Override
        public void pass(int each) throws Exception {
            List<Load.Job> jobs = new ArrayList<>(publishers.next(each));
            jobs.add(() -> {
                for (long all = (long) publishers.sent() * Publishers.COUNT; received < all; received++) {
                    sum += subscriber.receiveNumber();
                }
                subscriber.flush();
            });
            Load.together(jobs);
        }

        @Override
        public void writeOne() throws IOException {
            publishers.publishOne("probe", 0);
        }

        @Override
        public void verify() {
            Total each = Total.ofNumbers(publishers.sent());
            new Total(received, (double) sum)
                    .require(
                            new Total(each.count() * Publishers.COUNT, each.sum() * Publishers.COUNT),
                            "The subscriber");
        }

        @Override
        public void close() throws IOException {
            try (subscriber) {
                publishers.close();
            }
        }
    }

    /** A pass ends only when history can be read too. */
    private static final class Stored extends Relayed {
        private final Hub hub;

        Stored(Hub hub) throws IOException {
            super(hub.brokerPort());
            this.hub = hub;
        }

        @Override
        public void pass(int each) throws Exception {
            super.pass(each);
            Load.awaitHistory(hub, Publishers.topic(0));
        }

        @Override
        public void verify() {
            super.verify();
            for (int number = 0; number < Publishers.COUNT; number++) {
                String topic = Publishers.topic(number);
                Total.inHistory(hub, topic, "n").require(Total.ofNumbers(publishers.sent()), topic);
            }
        }

        @Override
        public long sealedSamples() {
            return Total.sealedSamples(hub);
        }
    }
}
