package io.tagwell.engine.delivery.rows;

import io.tagwell.engine.records.Samples;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.runtime.row.Cells;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The cells that one message changed at one time. A message's changesets depend on nothing but its record, so a row's
 * position means the same after any restart.
 */
public record Changeset(long timeMicros, boolean late, Cells cells) {
    /** One for each time, in order of time; more where a field has several values at one time, in their order. */
    public static List<Changeset> of(Samples samples, SeriesDictionary dictionary) {
        if (samples.size() == 0) {
            return List.of();
        }
        if (isOneRow(samples)) {
            Cells cells = Cells.ofSize(samples.size());
            for (int sample = 0; sample < samples.size(); sample++) {
                copy(samples, sample, cells, sample, dictionary);
            }
            return List.of(new Changeset(samples.timeMicros(0), samples.late(0), cells));
        }
        Map<RowKey, Integer> versions = new HashMap<>();
        Map<RowKey, List<Integer>> rows = new TreeMap<>(Comparator.comparingLong(RowKey::time)
                .thenComparingInt(RowKey::number)
                .thenComparing(RowKey::late));
        for (int sample = 0; sample < samples.size(); sample++) {
            long time = samples.timeMicros(sample);
            int version = versions.merge(new RowKey(time, samples.series(sample), false), 1, Integer::sum);
            rows.computeIfAbsent(new RowKey(time, version, samples.late(sample)), unused -> new ArrayList<>())
                    .add(sample);
        }
        List<Changeset> changesets = new ArrayList<>();
        rows.forEach((key, members) -> {
            Cells cells = Cells.ofSize(members.size());
            for (int cell = 0; cell < members.size(); cell++) {
                copy(samples, members.get(cell), cells, cell, dictionary);
            }
            changesets.add(new Changeset(key.time(), key.late(), cells));
        });
        return changesets;
    }

    /** A topic's cells after this change. A late one changes none. */
    public Cells applyTo(Cells values) {
        return late ? values : values.with(cells);
    }

    static Cells applyAll(Cells values, List<Changeset> changes) {
        Cells after = values;
        for (Changeset change : changes) {
            after = change.applyTo(after);
        }
        return after;
    }

    private record RowKey(long time, int number, boolean late) {}

    /** The usual message: one time, and series in the order of their ids, so none comes twice. */
    private static boolean isOneRow(Samples samples) {
        for (int i = 1; i < samples.size(); i++) {
            if (samples.timeMicros(i) != samples.timeMicros(0)
                    || samples.late(i) != samples.late(0)
                    || samples.series(i) <= samples.series(i - 1)) {
                return false;
            }
        }
        return true;
    }

    private static void copy(Samples samples, int sample, Cells cells, int cell, SeriesDictionary dictionary) {
        cells.set(
                cell,
                dictionary.field(samples.series(sample)),
                samples.value(sample),
                samples.quality(sample),
                samples.timeMicros(sample));
    }
}
