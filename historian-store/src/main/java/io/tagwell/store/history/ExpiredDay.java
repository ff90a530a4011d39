package io.tagwell.store.history;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/**
 * What is left of one series' expired samples within one UTC day. A day that got samples after it had expired has
 * several of these, which do not overlap.
 *
 * @param parts the finer summaries that are still kept, each list in time order. One that is the only part of a coarser
 *     one may be left out.
 */
public record ExpiredDay(int series, Summarizer whole, Map<Resolution, List<Summarizer>> parts) {
    /** The resolutions of {@link #parts}, coarsest first. */
    public static final List<Resolution> FINER = List.of(Resolution.HOUR, Resolution.FIVE_MINUTES, Resolution.MINUTE);

    /** Takes days by series and time. */
    public interface Sink {
        void accept(ExpiredDay day) throws IOException;
    }

    public List<Summarizer> at(Resolution resolution) {
        return resolution == Resolution.DAY ? List.of(whole) : parts.getOrDefault(resolution, List.of());
    }

    public int summaries() {
        return 1 + parts.values().stream().mapToInt(List::size).sum();
    }
}
