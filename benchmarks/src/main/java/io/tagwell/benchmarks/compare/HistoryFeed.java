package io.tagwell.benchmarks.compare;

/** Sends {@link Readings} to one store of time series, and verifies that store. A step is one reading. */
abstract class HistoryFeed implements Contender {
    private static final int CHECKED_SERIES = 30;

    final Readings readings;
    private int sent;

    HistoryFeed(Readings readings) {
        this.readings = readings;
    }

    /** Returns when these readings are acknowledged. */
    abstract void write(int from, int to) throws Exception;

    /** Returns when a query would see this many readings. */
    abstract void awaitVisible(int count) throws Exception;

    abstract long storedSamples() throws Exception;

    abstract Total stored(int device, String field) throws Exception;

    @Override
    public final void pass(int steps) throws Exception {
        write(sent, sent + steps);
        sent += steps;
        awaitVisible(sent);
    }

    @Override
    public final void writeOne() throws Exception {
        write(sent, sent + 1);
        sent++;
    }

    @Override
    public final void verify() throws Exception {
        long samples = storedSamples();
        if (samples != (long) sent * Readings.FIELDS.size()) {
            throw new IllegalStateException(sent + " readings were sent, and " + samples + " samples are stored");
        }
        for (int check = 0; check < CHECKED_SERIES; check++) {
            int device = check * (Math.min(sent, readings.devices()) - 1) / (CHECKED_SERIES - 1);
            int field = check % Readings.FIELDS.size();
            stored(device, Readings.FIELDS.get(field))
                    .require(readings.total(device, field, sent), readings.topic(device));
        }
    }
}
