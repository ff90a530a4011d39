package io.tagwell.engine.csv;

import java.io.IOException;

/** The file cannot be imported as it is. The message says where, why, and what would help. */
public final class BadFileException extends IOException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_CHARS = 60;

    public BadFileException(String message) {
        super(message);
    }

    public BadFileException(long line, String fault) {
        super("Line " + line + ": " + fault);
    }

    /** The start of a cell, for a message. */
    public static String quote(String cell) {
        return "\"" + (cell.length() > QUOTED_CHARS ? cell.substring(0, QUOTED_CHARS) + "…" : cell) + "\"";
    }
}
