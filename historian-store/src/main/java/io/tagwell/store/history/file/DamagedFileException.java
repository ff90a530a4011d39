package io.tagwell.store.history.file;

import java.io.IOException;

/** A sealed file's bytes were read, and are not the ones that were written. */
public final class DamagedFileException extends IOException {
    private static final long serialVersionUID = 1L;

    DamagedFileException(String problem) {
        super(problem);
    }

    DamagedFileException(String problem, Throwable cause) {
        super(problem, cause);
    }
}
