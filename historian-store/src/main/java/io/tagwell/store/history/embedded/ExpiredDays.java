package io.tagwell.store.history.embedded;

import io.tagwell.store.history.ExpiredDay;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.file.ArchiveWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Takes the summaries of expired samples out of the archives and into them, for a move between stores. */
record ExpiredDays(SealedFolder folder, FileReader reader, Rewriter rewriter) {
    private record Found(SeriesSummaries stored, Summarizer whole) {}

    void read(int[] series, ExpiredDay.Sink sink) throws IOException {
        try (Pinned archives = folder.pin(file -> file.place().archive())) {
            for (int id : series) {
                for (Found day : find(archives, id, Long.MIN_VALUE, Long.MAX_VALUE)) {
                    Map<Resolution, List<Summarizer>> parts = new EnumMap<>(Resolution.class);
                    for (Resolution resolution : ExpiredDay.FINER) {
                        parts.put(
                                resolution,
                                day.stored.within(resolution, day.whole.startMicros(), day.whole.endMicros()));
                    }
                    sink.accept(new ExpiredDay(id, day.whole, parts));
                }
            }
        }
    }

    private List<Found> find(Pinned archives, int series, long first, long last) throws IOException {
        List<Found> days = new ArrayList<>();
        for (StoredFile archive : archives.all()) {
            if (archive.extent().overlaps(series, first, last)) {
                SeriesSummaries stored = SeriesSummaries.of(reader, archive, series, first, last);
                stored.within(Resolution.DAY, first, last).forEach(whole -> days.add(new Found(stored, whole)));
            }
        }
        days.sort(Comparator.comparingLong(day -> day.whole.startMicros()));
        return days;
    }

    /** The caller keeps other upkeep out. */
    void add(List<ExpiredDay> days) throws IOException {
        try (Pinned archives = folder.pin(file -> file.place().archive())) {
            folder.replace(List.of(), folder.nextPlace(true), out -> {
                ArchiveWriter writer = rewriter.archiveWriter(out);
                for (ExpiredDay day : days) {
                    Summarizer whole = day.whole();
                    if (find(archives, day.series(), whole.startMicros(), whole.endMicros())
                            .isEmpty()) {
                        for (Resolution resolution : Resolution.ALL) {
                            for (Summarizer summary : day.at(resolution)) {
                                writer.add(resolution, day.series(), summary);
                            }
                        }
                    }
                }
                writer.finish();
            });
        }
    }
}
