package io.tagwell.benchmarks;

import static java.util.Objects.requireNonNull;

import io.tagwell.it.harness.Hub;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Ten thousand clients in a 512 MB heap: all connect and subscribe, and then half of them publish to the other half. */
final class ClientsBenchmark implements Benchmark {
    private static final int CLIENTS = 10_000;
    private static final int THREADS = 20;

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        Map<Integer, MqttWire> clients = new ConcurrentHashMap<>();
        try (Hub hub = Hub.create()) {
            hub.environment("JAVA_OPTS", "-Xmx512m").settings(Load.OPEN_BROKER).start();
            long start = System.nanoTime();
            forEachClient(number -> () -> {
                MqttWire client = new MqttWire(hub.brokerPort(), "device-" + number, 256);
                clients.put(number, client);
                client.subscribe("to/" + number);
            });
            figures.add("10,000 clients connect and subscribe, 512 MB heap", (System.nanoTime() - start) / 1e9, "s");
            forEachClient(number -> () -> requireNonNull(clients.get(number))
                    .publish("to/" + (number ^ 1), 1 - number % 2, 1, Load::message));
            forEachClient(number -> () -> requireNonNull(clients.get(number)).receive(number % 2));
            figures.add("Resident memory with 10,000 clients", Load.residentMegabytes(hub), "MB");
        } finally {
            for (MqttWire client : clients.values()) {
                client.close();
            }
        }
    }

    private static void forEachClient(IntFunction<Load.Job> work) throws Exception {
        Load.together(IntStream.range(0, THREADS)
                .<Load.Job>mapToObj(first -> () -> {
                    for (int number = first; number < CLIENTS; number += THREADS) {
                        work.apply(number).run();
                    }
                })
                .toList());
    }
}
