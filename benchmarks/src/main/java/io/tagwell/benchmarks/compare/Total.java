package io.tagwell.benchmarks.compare;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.it.harness.Hub;

/** The count and sum of some values, by which millions of them are verified in a moment. */
record Total(long count, double sum) {
    /** Less than any value that is sent differs from another, and more than rounding. */
    private static final double TOLERANCE = 0.004;

    private static final double ROUNDING = 1e-12;

    /** Of the numbers from 0 up to this count. */
    static Total ofNumbers(long count) {
        return new Total(count, count * (count - 1) / 2.0);
    }

    static Total inHistory(Hub hub, String topic, String field) {
        long count = 0;
        double sum = 0;
        for (JsonNode bucket : hub.rest()
                .get("/api/history?interval=P1D&topic=" + topic + "&field=" + field)
                .path("buckets")) {
            count += bucket.path("count").asLong();
            sum += bucket.path("count").asLong() * bucket.path("mean").asDouble();
        }
        return new Total(count, sum);
    }

    static long sealedSamples(Hub hub) {
        return hub.rest().get("/api/status").at("/historian/sealedSamples").asLong();
    }

    void require(Total sent, String where) {
        if (count != sent.count || Math.abs(sum - sent.sum) > TOLERANCE + ROUNDING * Math.abs(sum)) {
            throw new IllegalStateException(where + " has " + this + ", but " + sent + " was sent");
        }
    }
}
