package io.tagwell.engine.series;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/** Things by their ids, which are dense but for rare jumps. One thread writes at a time; any reads. */
public final class IdTable<T> {
    private static final int PAGE_BITS = 10;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

    private volatile AtomicReferenceArray<AtomicReferenceArray<T>> pages = new AtomicReferenceArray<>(1);

    public @Nullable T get(int id) {
        AtomicReferenceArray<AtomicReferenceArray<T>> known = pages;
        AtomicReferenceArray<T> page = id >>> PAGE_BITS < known.length() ? known.get(id >>> PAGE_BITS) : null;
        return page == null ? null : page.get(id & PAGE_MASK);
    }

    public void put(int id, T value) {
        int number = id >>> PAGE_BITS;
        AtomicReferenceArray<AtomicReferenceArray<T>> known = pages;
        if (number >= known.length()) {
            AtomicReferenceArray<AtomicReferenceArray<T>> more = new AtomicReferenceArray<>(number * 2);
            for (int i = 0; i < known.length(); i++) {
                more.set(i, known.get(i));
            }
            known = more;
            pages = more;
        }
        if (known.get(number) == null) {
            known.set(number, new AtomicReferenceArray<>(PAGE_MASK + 1));
        }
        known.get(number).set(id & PAGE_MASK, value);
    }
}
