package io.tagwell.it.manual;

/** A fenced block of a page. */
record Block(String page, int line, String language, String text) {
    /** Its text with single spaces, which is how {@code blocks.txt} quotes its start. */
    String oneLine() {
        return text.strip().replaceAll("\\s+", " ");
    }

    @Override
    public String toString() {
        return page + ":" + line;
    }
}
