package io.tagwell.store.history;

/** What decides for how long a read stays open. A store that can serve only so many at once shares them out by this. */
public enum Pace {
    /** The hub itself, which waits for nobody. */
    HUB,
    /** A client that takes a page of samples, as slowly as it likes. */
    PAGE,
    /** The same for a table. */
    EXPORT,
    /** The same for a backup. */
    BACKUP
}
