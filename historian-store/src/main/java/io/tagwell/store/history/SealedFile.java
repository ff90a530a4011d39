package io.tagwell.store.history;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A sealed file, as its name describes it. Starting, and choosing the files for a read, open none.
 *
 * @param after the journal sequence that its samples follow
 * @param through the last journal sequence that it covers
 * @param footerChecksum Parquet has checksums for pages only, so the footer's is kept here
 */
record SealedFile(long after, long through, Extent extent, long samples, long bytes, int footerChecksum) {
    static final int FORMAT = 1;

    private static final Pattern NAME = Pattern.compile("v" + FORMAT
            + "_j(\\d{1,19})_(\\d{1,19})_t(-?\\d{1,19})_(-?\\d{1,19})_s(\\d{1,10})_(\\d{1,10})"
            + "_n(\\d{1,18})_b(\\d{1,18})_c([0-9a-f]{8})\\.parquet");

    static Optional<SealedFile> parse(String name) {
        Matcher parts = NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(new SealedFile(
                Long.parseLong(parts.group(1)),
                Long.parseLong(parts.group(2)),
                new Extent(
                        Integer.parseInt(parts.group(5)),
                        Integer.parseInt(parts.group(6)),
                        Long.parseLong(parts.group(3)),
                        Long.parseLong(parts.group(4))),
                Long.parseLong(parts.group(7)),
                Long.parseLong(parts.group(8)),
                HexFormat.fromHexDigits(parts.group(9))));
    }

    String name() {
        return String.format(
                Locale.ROOT,
                "v%d_j%015d_%015d_t%d_%d_s%d_%d_n%d_b%d_c%08x.parquet",
                FORMAT,
                after,
                through,
                extent.minTime(),
                extent.maxTime(),
                extent.minSeries(),
                extent.maxSeries(),
                samples,
                bytes,
                footerChecksum);
    }
}
