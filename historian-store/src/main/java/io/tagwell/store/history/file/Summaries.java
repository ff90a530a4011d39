package io.tagwell.store.history.file;

import io.airlift.compress.zstd.ZstdDecompressor;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.disk.ReadableFile;
import io.tagwell.store.history.Resolution;
import io.tagwell.store.history.Summarizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The content of a {@link SummaryBlock}, by series and time. Those of a series do not overlap. */
public final class Summaries {
    private final List<Summarizer> summaries = new ArrayList<>();
    private int[] series = new int[16];

    void add(int id, Summarizer summary) {
        if (size() == series.length) {
            series = Arrays.copyOf(series, size() * 2);
        }
        series[size()] = id;
        summaries.add(summary);
    }

    public int size() {
        return summaries.size();
    }

    public int series(int index) {
        return series[index];
    }

    /** Shared between readers, who must not add to it. */
    public Summarizer get(int index) {
        return summaries.get(index);
    }

    /** Those of a series that overlap two inclusive times. */
    public List<Summarizer> within(int id, long first, long last) {
        return summaries.subList(
                RowSort.firstWhere(size(), i -> series[i] > id || (series[i] == id && get(i).endMicros() >= first)),
                RowSort.firstWhere(size(), i -> series[i] > id || (series[i] == id && get(i).startMicros() > last)));
    }

    Extent extent() {
        return new Extent(
                series[0],
                series[size() - 1],
                summaries.stream().mapToLong(Summarizer::startMicros).min().orElseThrow(),
                summaries.stream().mapToLong(Summarizer::endMicros).max().orElseThrow());
    }

    byte[] encode() throws IOException {
        BinaryWriter out = new BinaryWriter();
        for (int i = 0; i < size(); i++) {
            out.varint(series[i] - (i == 0 ? 0 : series[i - 1]));
            get(i).writeTo(out, i == 0 ? 0 : get(i - 1).startMicros());
        }
        return Page.ofIndex(out.toBytes()).stored();
    }

    public static Summaries read(ReadableFile file, SummaryBlock block) throws IOException {
        byte[] page = ParquetFooter.readFully(file, block.offset(), block.length());
        BinaryReader in = new BinaryReader(Page.readBody(new ByteArrayInputStream(page), new ZstdDecompressor()));
        Summaries read = new Summaries();
        int id = 0;
        for (long base = 0; in.remaining() > 0; base = read.get(read.size() - 1).startMicros()) {
            id += in.smallVarint();
            read.add(id, Summarizer.readFrom(in, base));
        }
        return read;
    }

    /** Joins the summaries, of one series and in time order, that lie in the same period. */
    public static List<Summarizer> rollUp(List<Summarizer> finer, Resolution resolution) {
        List<Summarizer> coarser = new ArrayList<>();
        finer.forEach(summary -> at(coarser, resolution, summary.startMicros()).add(summary));
        return coarser;
    }

    /** The list's last summary, or a new one if the time is in a later period. The caller must add to it. */
    public static Summarizer at(List<Summarizer> list, Resolution resolution, long time) {
        if (list.isEmpty() || resolution.period(list.get(list.size() - 1).startMicros()) != resolution.period(time)) {
            list.add(new Summarizer());
        }
        return list.get(list.size() - 1);
    }
}
