package io.tagwell.store.history;

/** The series and times that some samples lie within. Every bound is inclusive. */
record Extent(int minSeries, int maxSeries, long minTime, long maxTime) {}
