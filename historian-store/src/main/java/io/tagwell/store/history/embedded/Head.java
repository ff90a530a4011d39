package io.tagwell.store.history.embedded;

import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.store.history.file.RowSort;
import io.tagwell.store.history.file.Samples;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/**
 * The samples that are not sealed yet, in arrival order, in chunks that all series share. Each row links to the one
 * before it in its series, so a series costs four bytes: its newest row. One thread adds, and any reads without a lock.
 */
final class Head {
    private static final int CHUNK_BITS = 12;
    private static final int CHUNK_ROWS = 1 << CHUNK_BITS;
    private static final int PAGE_BITS = 12;
    private static final int PAGE_SERIES = 1 << PAGE_BITS;

    /** Links are row numbers plus one, so that a new array holds none. */
    private record Chunk(Samples samples, int[] links) {}

    /** The rows that readers may see, with their time range. */
    record Published(int rows, long minTime, long maxTime) {}

    private volatile Chunk[] chunks = new Chunk[0];
    private volatile AtomicReferenceArray<AtomicIntegerArray> newestLinks = new AtomicReferenceArray<>(0);
    private volatile Published published = new Published(0, Long.MAX_VALUE, Long.MIN_VALUE);
    private int size;
    private long bytes;
    private long minTime = Long.MAX_VALUE;
    private long maxTime = Long.MIN_VALUE;

    void add(int series, long time, Value value, int quality) {
        if (series < 0 || quality < 0 || quality > Quality.MAX) {
            throw new IllegalArgumentException("No sample has the series " + series + " and the quality " + quality);
        }
        AtomicIntegerArray page = pageFor(series);
        int slot = series & (PAGE_SERIES - 1);
        if (size >>> CHUNK_BITS == chunks.length) {
            Chunk[] grown = Arrays.copyOf(chunks, chunks.length + 1);
            grown[grown.length - 1] = new Chunk(new Samples(CHUNK_ROWS), new int[CHUNK_ROWS]);
            chunks = grown;
        }
        Chunk chunk = chunks[size >>> CHUNK_BITS];
        long before = chunk.samples.bytes();
        chunk.samples.add(series, time, value, quality);
        chunk.links[offset(size)] = page.getPlain(slot);
        // Last, so that a reader who sees the link sees the row.
        page.setRelease(slot, ++size);
        bytes += chunk.samples.bytes() - before + Integer.BYTES;
        minTime = Math.min(minTime, time);
        maxTime = Math.max(maxTime, time);
    }

    private AtomicIntegerArray pageFor(int series) {
        int index = series >>> PAGE_BITS;
        AtomicReferenceArray<AtomicIntegerArray> pages = newestLinks;
        if (index >= pages.length()) {
            var grown = new AtomicReferenceArray<AtomicIntegerArray>(Math.max(1, Integer.highestOneBit(index) * 2));
            for (int i = 0; i < pages.length(); i++) {
                grown.setPlain(i, pages.getPlain(i));
            }
            newestLinks = grown;
            pages = grown;
        }
        AtomicIntegerArray page = pages.getPlain(index);
        if (page == null) {
            page = new AtomicIntegerArray(PAGE_SERIES);
            pages.set(index, page);
        }
        return page;
    }

    /** For the adding thread only. */
    long bytes() {
        return bytes;
    }

    void publish() {
        if (published.rows != size) {
            published = new Published(size, minTime, maxTime);
        }
    }

    Published published() {
        return published;
    }

    /** The head that follows this one. It takes over the unpublished rows, which no seal may hold yet. */
    Head successor() {
        Head next = new Head();
        for (int row = published.rows; row < size; row++) {
            Samples samples = chunkOf(row);
            int at = offset(row);
            next.add(samples.series(at), samples.time(at), samples.value(at), samples.quality(at));
        }
        return next;
    }

    /** Every series that has a row, ascending. */
    int[] series() {
        AtomicReferenceArray<AtomicIntegerArray> pages = newestLinks;
        return IntStream.range(0, pages.length())
                .filter(index -> pages.get(index) != null)
                .flatMap(index -> IntStream.range(0, PAGE_SERIES).map(slot -> (index << PAGE_BITS) | slot))
                .filter(series -> newestLink(series) != 0)
                .toArray();
    }

    /** A series' rows below {@code limit} at the wanted times, by time and then arrival. */
    int[] rowsOf(int series, int limit, LongPredicate times) {
        int link = newestLink(series);
        Chunk[] all = chunks;
        int[] found = new int[4];
        int count = 0;
        while (link != 0) {
            int row = link - 1;
            Chunk chunk = all[row >>> CHUNK_BITS];
            if (row < limit && times.test(chunk.samples.time(offset(row)))) {
                if (count == found.length) {
                    found = Arrays.copyOf(found, count * 2);
                }
                found[count++] = row;
            }
            link = chunk.links[offset(row)];
        }
        int[] rows = new int[count];
        for (int i = 0; i < count; i++) {
            rows[i] = found[count - 1 - i];
        }
        RowSort.sort(rows, (a, b) -> Long.compare(time(all, a), time(all, b)));
        return rows;
    }

    long time(int row) {
        return time(chunks, row);
    }

    private static long time(Chunk[] all, int row) {
        return all[row >>> CHUNK_BITS].samples.time(offset(row));
    }

    private int newestLink(int series) {
        AtomicReferenceArray<AtomicIntegerArray> pages = newestLinks;
        int index = series >>> PAGE_BITS;
        AtomicIntegerArray page = index < pages.length() ? pages.get(index) : null;
        return page == null ? 0 : page.getAcquire(series & (PAGE_SERIES - 1));
    }

    /** The chunk that holds a row, at {@link #offset}. */
    Samples chunkOf(int row) {
        return chunks[row >>> CHUNK_BITS].samples;
    }

    static int offset(int row) {
        return row & (CHUNK_ROWS - 1);
    }
}
