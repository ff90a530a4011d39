package io.tagwell.benchmarks.compare;

import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.MqttWire;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Publishers that each have a subscriber. They take turns to send a burst, which is one step. As many bursts are in flight
 * in a large fleet as in a small one, so only the number of clients differs.
 */
final class Fleet implements Work, Closeable {
    static final int BURST = 10;

    private static final int BURSTS_IN_FLIGHT = 100;
    private static final int BUFFER_BYTES = 2048;

    private record Pair(String topic, MqttWire publisher, MqttWire subscriber) {}

    private final List<Pair> pairs = new ArrayList<>();
    private int sent;

    Fleet(int port, String branch, int publishers) throws IOException {
        for (int number = 0; number < publishers; number++) {
            Pair pair = new Pair(
                    branch + "/" + number,
                    new MqttWire(port, branch + "-from-" + number, BUFFER_BYTES),
                    new MqttWire(port, branch + "-to-" + number, BUFFER_BYTES));
            pairs.add(pair);
            pair.subscriber.subscribe(pair.topic);
        }
    }

    @Override
    public void pass(int bursts) throws IOException {
        int end = sent + bursts;
        for (int done = sent; done < end; done++) {
            for (; sent < end && sent - done < BURSTS_IN_FLIGHT; sent++) {
                send(pairs.get(sent % pairs.size()), sent * BURST);
            }
            receive(pairs.get(done % pairs.size()), done * BURST);
        }
    }

    private static void send(Pair pair, int first) throws IOException {
        for (int n = first; n < first + BURST; n++) {
            pair.publisher.send(pair.topic, n, Load.message(n));
        }
        pair.publisher.flush();
    }

    private static void receive(Pair pair, int first) throws IOException {
        for (int n = first; n < first + BURST; n++) {
            pair.publisher.awaitAcknowledgment();
            if (pair.subscriber.receiveNumber() != n) {
                throw new IllegalStateException("Message " + n + " did not come in its turn on " + pair.topic);
            }
        }
        pair.subscriber.flush();
    }

    @Override
    public void close() throws IOException {
        for (Pair pair : pairs) {
            pair.publisher.close();
            pair.subscriber.close();
        }
    }
}
