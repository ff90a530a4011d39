package io.tagwell.engine.records;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.api.value.ValueType;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import org.jspecify.annotations.Nullable;

/** The samples of one record, as columns. Filled once by {@link #add}, before the record is shared. */
public final class Samples {
    public static final Samples NONE = new Samples(0);

    private static final int LATE = 1;
    private static final int MARKER = 2;
    private static final int NEW_TIME = 4;
    private static final int NOT_GOOD = 8;
    private static final int PACKED = 16;
    private static final int TRANSIENT = 32;
    private static final int STANDING = LATE | MARKER | TRANSIENT;
    private static final int FLAG_BITS = 6;

    /** How a sample stands to its series' current value. */
    public enum Standing {
        CURRENT,
        LATE,
        /** Current, but not a reading: it makes no other sample late. */
        MARKER,
        /** Current, and left out of history. */
        TRANSIENT,
        TRANSIENT_MARKER
    }

    private final int[] series;
    private final long[] times;
    private final Value[] values;
    private final int[] qualityAndFlags;
    private int size;

    public Samples(int capacity) {
        series = new int[capacity];
        times = new long[capacity];
        values = new Value[capacity];
        qualityAndFlags = new int[capacity];
    }

    public void add(int seriesId, long timeMicros, Value value, int quality, Standing standing) {
        add(
                seriesId,
                timeMicros,
                value,
                quality,
                switch (standing) {
                    case CURRENT -> 0;
                    case LATE -> LATE;
                    case MARKER -> MARKER;
                    case TRANSIENT -> TRANSIENT;
                    case TRANSIENT_MARKER -> TRANSIENT | MARKER;
                });
    }

    private void add(int seriesId, long timeMicros, Value value, int quality, int flags) {
        series[size] = seriesId;
        times[size] = timeMicros;
        values[size] = value;
        qualityAndFlags[size] = quality << FLAG_BITS | flags;
        size++;
    }

    public int size() {
        return size;
    }

    public int series(int sample) {
        return series[sample];
    }

    public long timeMicros(int sample) {
        return times[sample];
    }

    public Value value(int sample) {
        return values[sample];
    }

    public int quality(int sample) {
        return qualityAndFlags[sample] >>> FLAG_BITS;
    }

    public boolean late(int sample) {
        return (qualityAndFlags[sample] & LATE) != 0;
    }

    /** Whether it belongs in history. */
    public boolean archived(int sample) {
        return (qualityAndFlags[sample] & TRANSIENT) == 0;
    }

    public boolean marker(int sample) {
        return (qualityAndFlags[sample] & MARKER) != 0;
    }

    /**
     * Each series and time is written against the one before, so the usual sample costs two bytes and its value.
     *
     * @param numbers null to write doubles as they are, which is quicker
     */
    void write(BinaryWriter out, long arrivalMicros, @Nullable PackedNumbers numbers) {
        out.varint(size);
        int lastSeries = 0;
        long lastTime = arrivalMicros;
        for (int i = 0; i < size; i++) {
            boolean newTime = times[i] != lastTime;
            boolean notGood = quality(i) != Quality.GOOD;
            PackedNumbers packer = values[i].type() == ValueType.DOUBLE ? numbers : null;
            out.u8((qualityAndFlags[i] & STANDING)
                    | (packer != null ? PACKED : 0)
                    | (newTime ? NEW_TIME : 0)
                    | (notGood ? NOT_GOOD : 0));
            out.signedVarint((long) series[i] - lastSeries);
            if (newTime) {
                out.signedVarint(times[i] - lastTime);
            }
            if (notGood) {
                out.varint(quality(i));
            }
            if (packer != null) {
                packer.write(values[i].asDouble(), out);
            } else {
                out.value(values[i]);
            }
            lastSeries = series[i];
            lastTime = times[i];
        }
    }

    static Samples read(BinaryReader in, long arrivalMicros, PackedNumbers numbers) {
        int count = in.count();
        if (count == 0) {
            return NONE;
        }
        Samples samples = new Samples(count);
        int series = 0;
        long time = arrivalMicros;
        for (int i = 0; i < count; i++) {
            int flags = in.u8();
            series += (int) in.signedVarint();
            if ((flags & NEW_TIME) != 0) {
                time += in.signedVarint();
            }
            int quality = (flags & NOT_GOOD) != 0 ? in.smallVarint() : Quality.GOOD;
            Value value = (flags & PACKED) != 0 ? Value.of(numbers.read(in)) : in.value();
            samples.add(series, time, value, quality, flags & STANDING);
        }
        return samples;
    }
}
