package io.tagwell.store.history;

import io.tagwell.store.disk.Snapshot;

/** History's sealed content at one moment. */
public interface HistoryBackup extends Snapshot {
    /** What {@link History#sealedThrough()} is once the parts are restored. The journal must supply the rest. */
    long sealedThrough();
}
