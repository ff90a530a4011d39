package io.tagwell.store.disk;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** One file of a {@link SimulatedDisk}: the pages in the cache, and those on the platter. A null page is zeros. */
final class SimulatedFile {
    private static final int PAGE = 512;

    private final TreeMap<Integer, byte[]> cached = new TreeMap<>();
    private final TreeMap<Integer, byte[]> stored = new TreeMap<>();
    private final BitSet dirty = new BitSet();
    private long size;
    private long storedSize;
    private long lowestSizeSinceSync;

    long size() {
        return size;
    }

    void append(ByteBuffer bytes, int length) {
        long end = size + length;
        while (size < end) {
            int within = (int) (size % PAGE);
            int count = (int) Math.min(PAGE - within, end - size);
            bytes.get(dirtyPage((int) (size / PAGE)), within, count);
            size += count;
        }
    }

    int read(long offset, ByteBuffer into) {
        long at = offset;
        while (at < size && into.hasRemaining()) {
            int within = (int) (at % PAGE);
            int count = (int) Math.min(Math.min(PAGE - within, size - at), into.remaining());
            byte[] page = cached.get((int) (at / PAGE));
            into.put(page == null ? new byte[PAGE] : page, within, count);
            at += count;
        }
        return (int) (at - offset);
    }

    void truncate(long newSize) {
        if (newSize < size) {
            size = newSize;
            lowestSizeSinceSync = Math.min(lowestSizeSinceSync, size);
            cut(cached, size);
            dirty.clear((int) (size / PAGE), Integer.MAX_VALUE);
            dirty.set((int) (size / PAGE));
        }
    }

    void markDirty(long from) {
        for (int page = (int) (from / PAGE); (long) page * PAGE < size; page++) {
            dirtyPage(page);
        }
    }

    void sync() {
        stored.tailMap((int) (lowestSizeSinceSync / PAGE), false).clear();
        dirty.stream().forEach(page -> stored.put(page, cached.get(page)));
        dirty.clear();
        storedSize = size;
        lowestSizeSinceSync = size;
    }

    /** As Linux does: pages that could not be written are marked clean, so that the next sync passes over them. */
    void failSync(Random random) {
        double share = survivingShare(random);
        dirty.stream().filter(page -> random.nextDouble() < share).forEach(page -> stored.put(page, cached.get(page)));
        dirty.clear();
        if (random.nextBoolean()) {
            storedSize = size;
        }
    }

    void cutPower(Random random) {
        double share = survivingShare(random);
        dirty.stream().filter(page -> random.nextDouble() < share).forEach(page -> stored.put(page, cached.get(page)));
        dirty.clear();
        long lowest = Math.min(storedSize, lowestSizeSinceSync);
        size = switch (random.nextInt(4)) {
            case 0 -> storedSize;
            case 1 -> lowest + random.nextLong(size - lowest + 1);
            default -> size;
        };
        storedSize = size;
        lowestSizeSinceSync = size;
        cut(stored, size);
        cached.clear();
        cached.putAll(stored);
    }

    private static double survivingShare(Random random) {
        return new double[] {0, 0.5, 0.9, 1}[random.nextInt(4)];
    }

    /** A clean page may be shared with the platter, so it is copied before it changes. */
    private byte[] dirtyPage(int number) {
        byte[] page = cached.get(number);
        if (page == null || !dirty.get(number)) {
            page = page == null ? new byte[PAGE] : page.clone();
            cached.put(number, page);
            dirty.set(number);
        }
        return page;
    }

    private static void cut(NavigableMap<Integer, byte[]> pages, long size) {
        int last = (int) (size / PAGE);
        pages.tailMap(last, false).clear();
        pages.computeIfPresent(last, (number, page) -> Arrays.copyOf(Arrays.copyOf(page, (int) (size % PAGE)), PAGE));
    }
}
