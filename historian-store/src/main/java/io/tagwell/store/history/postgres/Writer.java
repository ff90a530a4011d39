package io.tagwell.store.history.postgres;

import io.tagwell.store.history.SeriesNames;
import java.util.UUID;

/** The hub that wants a database. Only one may write it, and only if it has not lost what it wrote there. */
public interface Writer {
    String hubId();

    /** New at each start, so that copies of one hub differ. */
    UUID run();

    /** Whether this hub's journal goes on from a sequence that the given run stored. */
    boolean continues(UUID run, long sequence);

    /** Where feeding resumes in a database that has been handed over to this hub at this mark. */
    long resumeAfter(Mark found);

    SeriesNames names();

    /** Every series that the hub knows. A database may have others, which are left alone. */
    int[] series();
}
