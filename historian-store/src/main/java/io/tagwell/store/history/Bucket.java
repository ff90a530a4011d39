package io.tagwell.store.history;

import io.tagwell.api.value.Value;

/**
 * One interval of a trend, over the samples that count (see {@link Summary}).
 *
 * @param count 0 if the bucket is empty, and was filled with the value before it
 * @param timeWeightedMean weighs each value, and the one carried into the bucket, by how long it held
 * @param approximate whether it includes a summary of expired samples that reaches past its end
 */
public record Bucket(
        long timeMicros,
        long count,
        Value min,
        Value max,
        double mean,
        Value first,
        Value last,
        double timeWeightedMean,
        boolean approximate) {
    /** The same under another time. */
    public Bucket at(long otherMicros) {
        return new Bucket(otherMicros, count, min, max, mean, first, last, timeWeightedMean, approximate);
    }
}
