package io.tagwell.store.history.embedded;

import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import io.tagwell.store.history.file.SummaryBlock;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The stored summaries of one series in some blocks of one file: those of a stretch, or of an archive. */
record SeriesSummaries(FileReader reader, StoredFile file, int series, List<SummaryBlock> blocks) {
    /** Summaries of one resolution, in time order. */
    record Level(Resolution resolution, List<Summarizer> summaries) {}

    /** The blocks that may hold the series between two inclusive times. */
    static SeriesSummaries of(FileReader reader, StoredFile file, int series, long first, long last)
            throws IOException {
        return new SeriesSummaries(
                reader,
                file,
                series,
                reader.footer(file).blocks().stream()
                        .filter(block -> block.extent().overlaps(series, first, last))
                        .toList());
    }

    List<Summarizer> within(Resolution resolution, long first, long last) throws IOException {
        List<Summarizer> found = List.of();
        for (SummaryBlock block : blocks) {
            if (block.resolution() == resolution && block.extent().overlaps(series, first, last)) {
                List<Summarizer> more = reader.summaries(file, block).within(series, first, last);
                found = found.isEmpty()
                        ? more
                        : Stream.concat(found.stream(), more.stream()).toList();
            }
        }
        return found;
    }

    /** The coarsest stored summaries that make up the given one. */
    Optional<Level> partsOf(Summarizer whole, Resolution resolution) throws IOException {
        for (int i = Resolution.ALL.indexOf(resolution) - 1; i >= 0; i--) {
            List<Summarizer> parts = within(Resolution.ALL.get(i), whole.startMicros(), whole.endMicros());
            if (!parts.isEmpty()) {
                return Optional.of(new Level(Resolution.ALL.get(i), parts));
            }
        }
        return Optional.empty();
    }
}
