package io.tagwell.engine.csv;

import org.jspecify.annotations.Nullable;

/** The rows that give the same topic and field, or none: all rows of a plain wide file, or one series of a long one. */
final class RowSource {
    /** By column of values. Null until one has a sample. */
    final @Nullable SeriesCells[] series;

    final Rivalry.Trail trail = new Rivalry.Trail();
    Course course = new Course();

    RowSource(int valueColumns) {
        series = new SeriesCells[valueColumns];
    }
}
