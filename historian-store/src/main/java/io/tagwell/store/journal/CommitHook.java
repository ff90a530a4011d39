package io.tagwell.store.journal;

import java.io.IOException;

/** Makes durable whatever the records of a commit depend on. */
@FunctionalInterface
public interface CommitHook {
    /** Runs on the journal's thread, after it has taken a group and before it writes it. If it throws, the group fails. */
    void beforeCommit() throws IOException;
}
