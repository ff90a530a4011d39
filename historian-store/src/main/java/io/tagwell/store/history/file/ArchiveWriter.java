package io.tagwell.store.history.file;

import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import java.io.IOException;
import java.util.EnumMap;
import java.util.Map;

/** Writes an archive: a file that holds only summaries, of samples that have expired. */
public final class ArchiveWriter {
    private final FileOutput out;
    private final Layout layout;
    private final Map<Resolution, Summaries> open = new EnumMap<>(Resolution.class);

    public ArchiveWriter(FileOutput out, Layout layout) {
        this.out = out;
        this.layout = layout;
    }

    /** Those of one resolution must come by series and time. */
    public void add(Resolution resolution, int series, Summarizer summary) throws IOException {
        Summaries block = open.computeIfAbsent(resolution, unused -> new Summaries());
        block.add(series, summary);
        if (block.size() == layout.blockSummaries()) {
            out.addBlock(resolution, block, 0, 0);
            open.remove(resolution);
        }
    }

    public void finish() throws IOException {
        for (Map.Entry<Resolution, Summaries> block : open.entrySet()) {
            out.addBlock(block.getKey(), block.getValue(), 0, 0);
        }
    }
}
