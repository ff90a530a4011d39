package io.tagwell.it.faults;

/** What a {@link Campaign} can do to a hub under load. */
public enum Fault {
    KILL,
    POWER_CUT,
    LINKS_DOWN,
    LINKS_SLOW,
    LINKS_SWALLOW,
    NEW_BUNDLE,
    NEW_CONFIGURATION,
    NEW_MODEL,
    FULL_DISK,
    FAILING_SYNC,
    DAMAGED_SEGMENT,
    DAMAGED_PARQUET,
    DAMAGED_CURSOR,
    DAMAGED_CATALOG,
    CLOCK_STEPS,
    OLD_BACKUP
}
