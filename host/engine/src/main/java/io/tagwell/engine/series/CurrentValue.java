package io.tagwell.engine.series;

import io.tagwell.api.value.Value;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;

/**
 * A series' present sample.
 *
 * @param sequence of the journal record that brought it
 * @param newestMicros the time before which a sample is late. A marker does not move it.
 * @param heldNumber whether any current value so far was a number
 */
public record CurrentValue(
        long timeMicros, Value value, int quality, long sequence, long newestMicros, boolean heldNumber) {
    CurrentValue withValue(Value other) {
        return new CurrentValue(timeMicros, other, quality, sequence, newestMicros, heldNumber);
    }

    void write(BinaryWriter out) {
        out.int64(timeMicros).value(value).varint(quality);
        out.varint(sequence).signedVarint(timeMicros - newestMicros).flag(heldNumber);
    }

    static CurrentValue read(BinaryReader in) {
        long time = in.int64();
        return new CurrentValue(time, in.value(), in.smallVarint(), in.varint(), time - in.signedVarint(), in.flag());
    }
}
