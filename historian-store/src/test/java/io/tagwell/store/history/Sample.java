package io.tagwell.store.history;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One sample, as tests give and expect it. */
public record Sample(int series, long time, Value value, int quality) {
    public static final SeriesNames NAMES = new SeriesNames() {
        @Override
        public String topic(int series) {
            return "plant/Öfen/" + series / 10;
        }

        @Override
        public String field(int series) {
            return "f" + series % 10;
        }
    };

    public static final List<Value> EVERY_KIND = List.of(
            Value.NULL,
            Value.TRUE,
            Value.FALSE,
            Value.of(0L),
            Value.of(Long.MIN_VALUE),
            Value.of(Long.MAX_VALUE),
            Value.of((1L << 53) + 1),
            Value.ofUnsigned(-1),
            Value.ofUnsigned(Long.MIN_VALUE),
            Value.of(0.0),
            Value.of(-0.0),
            Value.of(0.1),
            Value.of(Double.NaN),
            Value.of(Double.MIN_VALUE),
            Value.of(Double.NEGATIVE_INFINITY),
            Value.of(""),
            Value.of("[1]"),
            Value.of("Grüße \0 温度 🔥"),
            Value.of("long ".repeat(300)),
            Value.ofJson("[1]"),
            Value.ofBytes(new byte[0]),
            Value.ofBytes(new byte[] {0, -1, -128}),
            Value.ofBytes(new byte[700]));

    public static Sample good(int series, long time, Value value) {
        return new Sample(series, time, value, Quality.GOOD);
    }

    public void addTo(History history) {
        history.add(series, time, value, quality);
    }

    public static List<Sample> drain(SampleCursor cursor) throws IOException {
        try (cursor) {
            List<Sample> samples = new ArrayList<>();
            while (cursor.next()) {
                samples.add(new Sample(cursor.series(), cursor.timeMicros(), cursor.value(), cursor.quality()));
            }
            return samples;
        }
    }

    public static List<Sample> allVersions(History history, int... series) throws IOException {
        return drain(history.read(series, Long.MIN_VALUE, Long.MAX_VALUE, true));
    }
}
