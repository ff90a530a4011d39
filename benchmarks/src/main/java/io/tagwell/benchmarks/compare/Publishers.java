package io.tagwell.benchmarks.compare;

import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.MqttWire;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Eight clients that each publish the numbered messages on a topic of their own, at QoS 1. */
final class Publishers implements Closeable {
    static final int COUNT = 8;

    private static final int IN_FLIGHT = 100;

    private final List<MqttWire> clients = new ArrayList<>();
    private int sent;

    Publishers(int port) throws IOException {
        for (int number = 0; number < COUNT; number++) {
            clients.add(new MqttWire(port, "line-" + number));
        }
    }

    static String topic(int publisher) {
        return "plant/line" + publisher;
    }

    /** Jobs that send the next messages of each. */
    List<Load.Job> next(int each) {
        int first = sent;
        sent += each;
        return IntStream.range(0, COUNT)
                .<Load.Job>mapToObj(number ->
                        () -> clients.get(number).publish(topic(number), each, IN_FLIGHT, n -> Load.message(first + n)))
                .toList();
    }

    /** Publishes a message that is none of the numbered ones, and waits for its acknowledgment. */
    void publishOne(String topic, int number) throws IOException {
        clients.get(0).publish(topic, 1, 1, unused -> Load.marker(number));
    }

    /** By each. */
    int sent() {
        return sent;
    }

    @Override
    public void close() throws IOException {
        for (MqttWire client : clients) {
            client.close();
        }
    }
}
