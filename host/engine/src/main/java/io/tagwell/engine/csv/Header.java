package io.tagwell.engine.csv;

/**
 * Where a file's table starts, and where its times are.
 *
 * @param clock the column of the time of day, where {@code time} has the date alone; or {@link #NONE}
 */
record Header(char separator, Rows.Row row, int time, int clock) {
    static final int NONE = -1;

    String timeOf(Rows.Row data) {
        return clock == NONE || data.cell(time).isEmpty() ? data.cell(time) : data.cell(time) + " " + data.cell(clock);
    }
}
