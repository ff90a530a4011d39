package io.tagwell.engine.csv;

/** A cell that is kept for a message. */
record Example(long line, String quoted) {
    static Example of(long line, String cell) {
        return new Example(line, BadFileException.quote(cell));
    }

    /** @param fault follows the cell, as in "is not a date." */
    BadFileException fault(String fault) {
        return new BadFileException(line, quoted + " " + fault);
    }

    @Override
    public String toString() {
        return quoted + " on line " + line;
    }
}
