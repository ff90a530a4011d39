package io.tagwell.engine.history;

import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.records.TopicRecord;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.history.ExpiredDay;
import io.tagwell.store.history.History;
import io.tagwell.store.history.HistoryImport;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.postgres.Mark;
import io.tagwell.store.history.postgres.PostgresHistory;
import io.tagwell.store.history.postgres.PostgresSettings;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import io.tagwell.store.journal.JournalReader;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Copies history to another store in short steps, while the old one is fed and read as ever. It goes through the series,
 * and then through the places that the journal says have changed since. One thread at a time.
 */
final class Move {
    private static final int SERIES_AT_ONCE = 1000;
    private static final int SAMPLES_AT_ONCE = 50_000;
    private static final int READ_RECORDS = 4096;
    private static final int READ_BYTES = 1 << 20;
    private static final int WINDOW_GROWTH = 4;

    /** The series and the times within one hour that have got samples. */
    private record Changed(NavigableSet<Integer> series, LongSummaryStatistics times) {}

    private final PostgresSettings.@Nullable Address address;
    private final History target;
    private final StateStore state;
    private final Journal<JournalRecord> journal;
    private final SeriesDictionary dictionary;
    private int[] known = {};
    private long journalAfter;
    private int copiedThrough;
    private int copyingThrough;
    private long fromMicros = Long.MIN_VALUE;
    private long samples;

    /** How much time a step asks for, so that a database need not sort all that is left for each. */
    private double windowMicros = Double.POSITIVE_INFINITY;

    /** Goes on from what is saved, if that was for this target and the target still has it. Else it starts anew. */
    Move(
            PostgresSettings.@Nullable Address address,
            History target,
            long sealedThrough,
            StateStore state,
            Journal<JournalRecord> journal,
            SeriesDictionary dictionary)
            throws IOException {
        this.address = address;
        this.target = target;
        this.state = state;
        this.journal = journal;
        this.dictionary = dictionary;
        journalAfter = sealedThrough;
        Mark now = mark();
        MoveRecord.load(state)
                .filter(saved -> Objects.equals(saved.target(), address)
                        && (saved.mark() == null || (now != null && now.includes(saved.mark()))))
                .ifPresent(saved -> {
                    journalAfter = saved.journalAfter();
                    copiedThrough = saved.copiedThrough();
                    copyingThrough = saved.copyingThrough();
                    fromMicros = saved.fromMicros();
                    samples = saved.samples();
                });
    }

    History target() {
        return target;
    }

    @Nullable
    Mark mark() {
        return target instanceof PostgresHistory database ? database.mark() : null;
    }

    long journalAfter() {
        return journalAfter;
    }

    long samples() {
        return samples;
    }

    void save() throws IOException {
        new MoveRecord(address, mark(), journalAfter, copiedThrough, copyingThrough, fromMicros, samples).save(state);
    }

    /** Copies some more. False once every series has been gone through. */
    boolean step(History source) throws IOException {
        int[] series = nextSeries();
        if (series.length == 0) {
            copiedThrough = Integer.MAX_VALUE;
            copyingThrough = Integer.MAX_VALUE;
            return false;
        }
        copyingThrough = series[series.length - 1];
        long to = Math.max(fromMicros + 1, (long) ((double) fromMicros + windowMicros));
        Difference.Result result;
        try (HistoryImport into = target.beginImport()) {
            result = Difference.copy(source, target, into, series, fromMicros, to, SAMPLES_AT_ONCE);
            into.commitAll();
        }
        windowMicros = result.nextMicros() < to
                ? (double) result.nextMicros() - (double) result.firstMicros()
                : windowMicros * (result.samples() < SAMPLES_AT_ONCE / 2 ? WINDOW_GROWTH : 1);
        samples += result.samples();
        fromMicros = result.nextMicros();
        if (fromMicros == Long.MAX_VALUE) {
            copyExpired(source, series);
            copiedThrough = copyingThrough;
            fromMicros = Long.MIN_VALUE;
            windowMicros = Double.POSITIVE_INFINITY;
        }
        save();
        return true;
    }

    /** A new series has a higher id than any before it, so the list is made again only at its end. */
    private int[] nextSeries() {
        if (known.length == 0 || known[known.length - 1] <= copiedThrough) {
            known = dictionary.seriesIds();
        }
        return Arrays.stream(known)
                .filter(id -> id > copiedThrough && (copyingThrough == copiedThrough || id <= copyingThrough))
                .limit(SERIES_AT_ONCE)
                .toArray();
    }

    private void copyExpired(History source, int[] series) throws IOException {
        List<ExpiredDay> days = new ArrayList<>();
        int[] summaries = {0};
        source.readExpired(series, day -> {
            days.add(day);
            summaries[0] += day.summaries();
            if (summaries[0] >= SAMPLES_AT_ONCE) {
                target.addExpired(days);
                days.clear();
                summaries[0] = 0;
            }
        });
        if (!days.isEmpty()) {
            target.addExpired(days);
        }
    }

    /**
     * Copies again where the next stretch of the journal has brought samples. False once it has reached the sequence.
     *
     * @param through the source has everything up to it
     */
    boolean catchUp(History source, long through) throws IOException {
        if (journalAfter >= through) {
            return false;
        }
        Map<Long, Changed> byHour = new TreeMap<>();
        long reached;
        try (JournalReader<JournalRecord> reader = journal.reader(journalAfter, Facet.SAMPLES::in)) {
            long seen = 0;
            List<JournalEntry<JournalRecord>> entries;
            do {
                entries = reader.read(through, READ_RECORDS, READ_BYTES);
                for (JournalEntry<JournalRecord> entry : entries) {
                    seen += note(((TopicRecord) entry.record()).samples(), byHour);
                }
            } while (!entries.isEmpty() && seen < SAMPLES_AT_ONCE);
            reached = entries.isEmpty() ? through : reader.position();
        }
        List<Changed> hours = List.copyOf(byHour.values());
        for (int i = 0; i < hours.size(); i += Difference.DAYS_AT_ONCE) {
            copyAgain(source, hours.subList(i, Math.min(hours.size(), i + Difference.DAYS_AT_ONCE)));
        }
        journalAfter = reached;
        save();
        return true;
    }

    private void copyAgain(History source, List<Changed> hours) throws IOException {
        try (HistoryImport into = target.beginImport()) {
            for (Changed changed : hours) {
                int[] series = changed.series.stream().mapToInt(id -> id).toArray();
                long last = Math.min(changed.times.getMax(), Long.MAX_VALUE - 1);
                Difference.copy(source, target, into, series, changed.times.getMin(), last + 1, Long.MAX_VALUE);
            }
            into.commitAll();
        }
    }

    private int note(Samples fed, Map<Long, Changed> byHour) {
        for (int i = 0; i < fed.size(); i++) {
            if (fed.archived(i) && fed.series(i) <= copyingThrough) {
                Changed changed = byHour.computeIfAbsent(
                        Resolution.HOUR.period(fed.timeMicros(i)),
                        hour -> new Changed(new TreeSet<>(), new LongSummaryStatistics()));
                changed.series.add(fed.series(i));
                changed.times.accept(fed.timeMicros(i));
            }
        }
        return fed.size();
    }
}
