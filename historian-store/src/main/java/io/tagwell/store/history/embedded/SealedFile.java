package io.tagwell.store.history.embedded;

import io.tagwell.api.value.Micros;
import io.tagwell.store.history.file.Extent;
import io.tagwell.store.history.file.FileOutput;
import io.tagwell.store.history.file.ParquetFooter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A file as its name describes it. Starting, and choosing the files for a read, open none. */
record SealedFile(Place place, FileOutput.Written content) {
    static final int FORMAT = ParquetFooter.FORMAT;

    /**
     * Where a file stands among the others. Its numbers come from one counter, which each new file advances.
     *
     * @param archive whether it holds the summaries of expired samples, and no samples
     * @param first with {@code last}, the seals and imports whose content it holds. Later ones hold later versions.
     * @param generation of two files whose seals overlap, the one with the higher has replaced the other
     * @param through the last journal sequence that it covers
     */
    record Place(boolean archive, long first, long last, long generation, long through) {}

    private static final Pattern NAME = Pattern.compile("v" + FORMAT
            + "_r(\\d{1,18})_(\\d{1,18})_g(\\d{1,18})_j(\\d{1,19})_t(-?\\d{1,19})_(-?\\d{1,19})_s(\\d{1,10})_(\\d{1,10})"
            + "_n(\\d{1,18})_b(\\d{1,18})_c([0-9a-f]{8})\\.(parquet|summaries)");

    static Optional<SealedFile> parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        long[] n = IntStream.rangeClosed(1, 10)
                .mapToLong(i -> Long.parseLong(parts.group(i)))
                .toArray();
        return Optional.of(new SealedFile(
                new Place(parts.group(12).equals("summaries"), n[0], n[1], n[2], n[3]),
                new FileOutput.Written(
                        new Extent((int) n[6], (int) n[7], n[4], n[5]),
                        n[8],
                        n[9],
                        HexFormat.fromHexDigits(parts.group(11)))));
    }

    String name() {
        Extent extent = content.extent();
        return String.format(
                Locale.ROOT,
                "v%d_r%09d_%09d_g%d_j%d_t%d_%d_s%d_%d_n%d_b%d_c%08x.%s",
                FORMAT,
                place.first,
                place.last,
                place.generation,
                place.through,
                extent.minTime(),
                extent.maxTime(),
                extent.minSeries(),
                extent.maxSeries(),
                content.samples(),
                content.bytes(),
                content.footerChecksum(),
                place.archive ? "summaries" : "parquet");
    }

    /** For a sentence about damage. */
    String describeContent() {
        return (place.archive ? "summaries" : content.samples() + " samples") + " from "
                + Micros.toInstant(content.extent().minTime()) + " to "
                + Micros.toInstant(content.extent().maxTime());
    }
}
