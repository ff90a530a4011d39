package io.tagwell.store.segment;

import java.io.IOException;

/** The segment was thinned before it could be opened. Its records are in the one that the chain now has in its place. */
public final class ReplacedException extends IOException {
    private static final long serialVersionUID = 1;

    ReplacedException(Segment segment) {
        super(segment.file() + " has been thinned into another file");
    }
}
