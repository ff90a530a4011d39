package io.tagwell.benchmarks.compare;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.benchmarks.Load;
import io.tagwell.benchmarks.MqttWire;
import io.tagwell.it.harness.Hub;
import java.io.IOException;

/** Readings into the hub, as a gateway sends them: a JSON message for each, with 1,000 in flight. */
final class HubFeed extends HistoryFeed {
    private final Hub hub;
    private final long samplesBefore;

    HubFeed(Hub hub, Readings readings) {
        super(readings);
        this.hub = hub;
        samplesBefore = samples(hub);
    }

    @Override
    void write(int from, int to) throws IOException {
        try (MqttWire gateway = new MqttWire(hub.brokerPort(), "gateway")) {
            gateway.publish(n -> readings.topic(from + n), to - from, 1000, n -> readings.json(from + n));
        }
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
