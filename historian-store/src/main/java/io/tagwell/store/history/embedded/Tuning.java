package io.tagwell.store.history.embedded;

import io.tagwell.store.history.file.Layout;

/**
 * What tests make small, so that a few samples take every path.
 *
 * @param fullSize the bytes, or samples, at which a file is joined with no other
 */
record Tuning(Layout layout, long fullSize, boolean compactsByItself) {
    static final Tuning DEFAULT = new Tuning(Layout.DEFAULT, 32L << 20, true);
}
