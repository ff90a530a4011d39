package io.tagwell.store.history.file;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;

/** The series and times that some samples lie within. Every bound is inclusive. */
public record Extent(int minSeries, int maxSeries, long minTime, long maxTime) {
    public Extent plus(Extent other) {
        return new Extent(
                Math.min(minSeries, other.minSeries),
                Math.max(maxSeries, other.maxSeries),
                Math.min(minTime, other.minTime),
                Math.max(maxTime, other.maxTime));
    }

    public boolean isOneSeries() {
        return minSeries == maxSeries;
    }

    /** Both times are inclusive. */
    public boolean overlaps(int series, long first, long last) {
        return series >= minSeries && series <= maxSeries && first <= maxTime && last >= minTime;
    }

    void writeTo(BinaryWriter out) {
        out.varint(minSeries).varint(maxSeries).signedVarint(minTime).signedVarint(maxTime);
    }

    static Extent readFrom(BinaryReader in) {
        return new Extent(in.smallVarint(), in.smallVarint(), in.signedVarint(), in.signedVarint());
    }
}
