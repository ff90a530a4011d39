package io.tagwell.engine.series;

import io.tagwell.api.value.Value;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The newest imported sample of each series that has no current value. It stands for the series in the list of topics.
 * It is no current value, so no destination gets it, and it makes nothing late. Thread-safe.
 */
public final class ImportedValues {
    private static final String PREFIX = "imported/";
    private static final String PENDING_KEY = "import-pending";
    private static final int VERSION = 1;
    private static final int MAX_VALUE_BYTES = 256;

    private final SeriesDictionary dictionary;
    private final StateStore store;

    ImportedValues(SeriesDictionary dictionary, StateStore store) throws IOException {
        this.dictionary = dictionary;
        this.store = store;
        for (String key : store.keys(PREFIX)) {
            decode(store.get(key)).forEach((series, sample) -> series.imported = sample);
        }
    }

    /** A sample as it is kept here: a large value is left out. */
    public static CurrentValue sample(long timeMicros, Value value, int quality) {
        Value kept = value.weight() > MAX_VALUE_BYTES ? Value.NULL : value;
        return new CurrentValue(timeMicros, kept, quality, 0, timeMicros, false);
    }

    /** Whether the series would show this sample, and does not yet. */
    public static boolean isNews(Series series, CurrentValue sample) {
        CurrentValue before = series.imported;
        return series.current == null
                && (before == null || (before.timeMicros() <= sample.timeMicros() && !before.equals(sample)));
    }

    /** Notes, durably, the newest samples of an import that is about to be committed. */
    public void expect(Map<Series, CurrentValue> newest) throws IOException {
        store.commit(new Changes().put(PENDING_KEY, encode(newest)));
    }

    /** What was last expected, unless it has been settled. */
    public Map<Series, CurrentValue> expected() throws IOException {
        return decode(store.get(PENDING_KEY));
    }

    /** Ends what was expected, and shows these samples: none if the import was not committed. */
    public synchronized void settle(Map<Series, CurrentValue> newest) throws IOException {
        Map<Series, CurrentValue> shown = new LinkedHashMap<>(newest);
        shown.entrySet().removeIf(entry -> !isNews(entry.getKey(), entry.getValue()));
        Changes changes = new Changes().delete(PENDING_KEY);
        shown.forEach((series, sample) -> changes.put(PREFIX + series.id(), encode(Map.of(series, sample))));
        store.commit(changes);
        shown.forEach((series, sample) -> series.imported = sample);
    }

    synchronized void forget(Topic topic) throws IOException {
        for (Series series : topic.series()) {
            if (series.imported != null) {
                Changes changes = new Changes();
                topic.series().forEach(each -> changes.delete(PREFIX + each.id()));
                store.commit(changes);
                topic.series().forEach(each -> each.imported = null);
            }
        }
    }

    private static byte[] encode(Map<Series, CurrentValue> samples) {
        BinaryWriter out = new BinaryWriter().u8(VERSION);
        samples.forEach((series, sample) -> sample.write(out.varint(series.id())));
        return out.toBytes();
    }

    private Map<Series, CurrentValue> decode(Optional<byte[]> stored) {
        Map<Series, CurrentValue> samples = new LinkedHashMap<>();
        if (stored.isPresent()) {
            BinaryReader in = new BinaryReader(stored.get()).expectVersion(VERSION, "imported values");
            while (in.remaining() > 0) {
                Series series = dictionary.seriesById(in.smallVarint());
                CurrentValue sample = CurrentValue.read(in);
                if (series != null) {
                    samples.put(series, sample);
                }
            }
        }
        return samples;
    }
}
