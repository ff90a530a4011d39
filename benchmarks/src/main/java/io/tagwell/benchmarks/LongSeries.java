package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.time.Instant;

/** A sensor that is read once a second: noise on a slow ramp, with two decimals. A peer can compute the same in SQL. */
final class LongSeries {
    /** A multiple of every interval that the benchmarks ask for, so that the first bucket is whole. */
    static final Instant START = Instant.ofEpochSecond(1_740_000_000);

    /** The sample numbered {@code n}, from 0, in hundredths. */
    static final String SQL = "(n * n % 1000003 % 200 + n / 600 % 2000)";

    static final String QUERY = "topic=plant/oven";

    private static final int SAMPLES_PER_MESSAGE = 1000;

    private LongSeries() {}

    /** Publishes the first samples, a thousand to a message, and seals them. */
    static void store(Hub hub, int samples) throws IOException {
        try (MqttWire device = new MqttWire(hub.brokerPort(), "device")) {
            device.publish("plant/oven", samples / SAMPLES_PER_MESSAGE, 16, LongSeries::message);
        }
        hub.rest().call("POST", "/api/historian/seal").expect(204);
    }

    private static byte[] message(int number) {
        StringBuilder json = new StringBuilder();
        for (long n = (long) number * SAMPLES_PER_MESSAGE; n < (number + 1L) * SAMPLES_PER_MESSAGE; n++) {
            long hundredths = n * n % 1_000_003 % 200 + n / 600 % 2000;
            json.append(json.isEmpty() ? "[" : ",")
                    .append("{\"ts\":")
                    .append(START.getEpochSecond() + n)
                    .append(",\"value\":")
                    .append(hundredths / 100)
                    .append('.')
                    .append(hundredths / 10 % 10)
                    .append(hundredths % 10)
                    .append('}');
        }
        return json.append(']').toString().getBytes(UTF_8);
    }
}
