package io.tagwell.store.history;

/** Names series, so that sealed files can be read without the hub. Thread-safe. */
public interface SeriesNames {
    String topic(int series);

    String field(int series);
}
