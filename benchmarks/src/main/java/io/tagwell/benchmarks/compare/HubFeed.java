package io.tagwell.benchmarks.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.MqttWire;
import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.util.stream.IntStream;

/** Readings into the hub, as a gateway sends them: JSON messages that each have one or more of a device. */
final class HubFeed extends HistoryFeed {
    private static final int MESSAGES_IN_FLIGHT = 1000;

    private final Hub hub;
    private final int perMessage;
    private final long samplesBefore;

    HubFeed(Hub hub, Readings readings, int perMessage) {
        super(readings);
        this.hub = hub;
        this.perMessage = perMessage;
        samplesBefore = samples(hub);
    }

    @Override
    void write(int from, int to) throws IOException {
        try (MqttWire gateway = new MqttWire(hub.brokerPort(), "gateway")) {
            gateway.publish(
                    message -> readings.topic(from + message),
                    readings.batches(from, to, perMessage),
                    Math.min(MESSAGES_IN_FLIGHT, HistoryContest.READINGS_IN_FLIGHT / perMessage),
                    message -> payload(readings.batch(from, to, perMessage, message)));
        }
    }

    private byte[] payload(IntStream batch) {
        StringBuilder json = new StringBuilder(200 * perMessage);
        batch.forEach(reading -> readings.appendJson(json.isEmpty() ? json : json.append(','), reading));
        return (perMessage == 1 ? json : json.insert(0, '[').append(']'))
                .toString()
                .getBytes(UTF_8);
    }

    @Override
    void awaitVisible(int count) {
        Load.awaitHistory(hub, readings.topic(0), Readings.FIELDS.get(0));
    }

    @Override
    long storedSamples() {
        return samples(hub) - samplesBefore;
    }

    @Override
    Total stored(int device, String field) {
        return Total.inHistory(hub, readings.topic(device), field);
    }

    @Override
    public long sealedSamples() {
        return Total.sealedSamples(hub);
    }

    private static long samples(Hub hub) {
        JsonNode historian = hub.rest().get("/api/status").path("historian");
        return historian.path("sealedSamples").asLong()
                + historian.path("headSamples").asLong();
    }
}
