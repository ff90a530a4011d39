package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;

/** The traffic that the MQTT benchmarks share: numbered JSON messages of three fields, about 50 bytes each. */
public final class Load {
    /** Lets any local client publish and subscribe. */
    public static final String OPEN_BROKER =
            "{\"Broker\": {\"Anonymous\": {\"Publish\": [\"#\"], \"Subscribe\": [\"#\"]}}}";

    /** Work for a thread of its own. */
    public interface Job {
        void run() throws IOException, InterruptedException;
    }

    private Load() {}

    public static byte[] message(int number) {
        return ("{\"n\":" + number + ",\"temperature\":" + (200 + number % 70) / 10 + "." + number % 10
                        + ",\"running\":true}")
                .getBytes(UTF_8);
    }

    /** Has the same fields, for a number that may be negative. */
    public static byte[] marker(int number) {
        return ("{\"n\":" + number + ",\"temperature\":0.5,\"running\":false}").getBytes(UTF_8);
    }

    static Job publisher(int port, String topic, int count, int window) {
        return () -> {
            try (MqttWire client = new MqttWire(port, topic.replace('/', '-'))) {
                client.publish(topic, count, window, Load::message);
            }
        };
    }

    public static void together(List<Job> jobs) throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<Callable<Boolean>> calls = jobs.stream()
                    .<Callable<Boolean>>map(job -> () -> {
                        job.run();
                        return true;
                    })
                    .toList();
            for (Future<Boolean> done : threads.invokeAll(calls)) {
                done.get();
            }
        } finally {
            threads.shutdownNow();
        }
    }

    /** Returns once history can be read up to all that the hub has acknowledged. */
    public static void awaitHistory(Hub hub, String topic, String field) {
        hub.rest().get("/api/history?limit=1&field=" + field + "&topic=" + topic);
    }

    public static void awaitHistory(Hub hub, String topic) {
        awaitHistory(hub, topic, "n");
    }

    /** Asks often enough to end a timed pass, and seldom enough not to slow it. */
    public static void until(Callable<Boolean> condition) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(25))
                .atMost(Duration.ofMinutes(2))
                .until(condition);
    }

    /** Fails unless history holds each number once, in order. */
    static void verify(Hub hub, String topic, int count) {
        List<JsonNode> samples = hub.rest().history(topic, "n");
        if (samples.size() != count
                || IntStream.range(0, count)
                        .anyMatch(n -> samples.get(n).path("value").asInt() != n)) {
            throw new IllegalStateException("History has " + samples.size() + " samples of " + topic + ", not the "
                    + count + " that were sent");
        }
    }

    /** Linux only. */
    static double residentMegabytes(Hub hub) throws IOException {
        String line = Files.readAllLines(Path.of("/proc/" + hub.pid() + "/status")).stream()
                .filter(each -> each.startsWith("VmRSS"))
                .findFirst()
                .orElseThrow();
        return Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6;
    }

    /** What is left after a full collection. */
    static double liveMegabytes(Hub hub) throws IOException {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        try (InputStream histogram = new ProcessBuilder(jcmd, Long.toString(hub.pid()), "GC.class_histogram")
                .start()
                .getInputStream()) {
            String[] words = new String(histogram.readAllBytes(), UTF_8).strip().split("\\s+");
            return Long.parseLong(words[words.length - 1]) / 1e6;
        }
    }
}
