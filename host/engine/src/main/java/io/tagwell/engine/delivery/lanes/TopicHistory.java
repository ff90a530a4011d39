package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.value.Value;
import io.tagwell.engine.delivery.rows.Changeset;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.series.Series;
import io.tagwell.runtime.row.Cells;
import io.tagwell.store.history.Pace;
import io.tagwell.store.history.SampleCursor;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads one topic's history a page at a time, as the changes that its messages once brought. */
final class TopicHistory {
    private static final int PAGE_SAMPLES = 16_384;
    private static final long PAGE_BYTES = 4 << 20;
    private static final long FIRST_LOOK_BACK_MICROS = 60_000_000;
    private static final int LOOK_BACK_GROWTH = 16;

    private record Sample(int series, long timeMicros, Value value, int quality) {}

    private final Surroundings around;
    private final List<Series> series;
    private final long toMicros;
    private final Deque<List<Changeset>> page = new ArrayDeque<>();
    private long unreadMicros;

    TopicHistory(Surroundings around, List<Series> series, long fromMicros, long toMicros) {
        this.around = around;
        this.series = series;
        this.toMicros = toMicros;
        unreadMicros = series.isEmpty() ? toMicros : fromMicros;
    }

    /** The changes at the next time: more than one where a field has several versions. None at the end. */
    List<Changeset> next() throws IOException {
        if (page.isEmpty() && unreadMicros < toMicros) {
            readPage();
        }
        return page.isEmpty() ? List.of() : page.remove();
    }

    private void readPage() throws IOException {
        try (SampleCursor cursor = around.historian().read(ids(series), unreadMicros, toMicros, true, Pace.HUB)) {
            List<Sample> atOneTime = new ArrayList<>();
            long bytes = 0;
            for (int count = 0; cursor.next(); count++) {
                if (!atOneTime.isEmpty() && atOneTime.get(0).timeMicros() != cursor.timeMicros()) {
                    addChanges(atOneTime);
                    if (count >= PAGE_SAMPLES || bytes >= PAGE_BYTES) {
                        unreadMicros = cursor.timeMicros();
                        return;
                    }
                }
                Sample sample = sampleOf(cursor);
                atOneTime.add(sample);
                bytes += sample.value().weight();
            }
            addChanges(atOneTime);
            unreadMicros = toMicros;
        }
    }

    private static Sample sampleOf(SampleCursor cursor) {
        return new Sample(cursor.series(), cursor.timeMicros(), cursor.value(), cursor.quality());
    }

    private void addChanges(List<Sample> atOneTime) {
        if (!atOneTime.isEmpty()) {
            Samples samples = new Samples(atOneTime.size());
            atOneTime.forEach(each -> samples.add(
                    each.series(), each.timeMicros(), each.value(), each.quality(), Samples.Standing.CURRENT));
            page.add(Changeset.of(samples, around.hub().dictionary()));
            atOneTime.clear();
        }
    }

    private static int[] ids(List<Series> series) {
        return series.stream().mapToInt(Series::id).toArray();
    }

    /** The cells just before a time. History is read forwards only, so it looks back in ever longer steps. */
    Cells before(long timeMicros) throws IOException {
        Map<Integer, Sample> found = new TreeMap<>();
        List<Series> missing = new ArrayList<>(series);
        long step = FIRST_LOOK_BACK_MICROS;
        for (long to = timeMicros; to > Long.MIN_VALUE && !missing.isEmpty(); step *= LOOK_BACK_GROWTH) {
            long from = to > step ? to - step : Long.MIN_VALUE;
            try (SampleCursor cursor = around.historian().read(ids(missing), from, to, false, Pace.HUB)) {
                while (cursor.next()) {
                    found.put(cursor.series(), sampleOf(cursor));
                }
            }
            missing.removeIf(each -> found.containsKey(each.id()));
            to = from;
        }
        Cells cells = Cells.ofSize(found.size());
        int cell = 0;
        for (Sample sample : found.values()) {
            cells.set(
                    cell++,
                    around.hub().dictionary().field(sample.series()),
                    sample.value(),
                    sample.quality(),
                    sample.timeMicros());
        }
        return cells;
    }
}
