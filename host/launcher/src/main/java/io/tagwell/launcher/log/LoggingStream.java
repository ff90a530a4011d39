package io.tagwell.launcher.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.function.Consumer;

/** Hands on each line that is written to it. An endless line is handed on in pieces. */
final class LoggingStream extends OutputStream {
    private static final int LONGEST_LINE_BYTES = 16 * 1024;

    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private final Consumer<String> log;

    LoggingStream(Consumer<String> log) {
        this.log = log;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++) {
            write(bytes[offset + i]);
        }
    }

    @Override
    public synchronized void write(int b) {
        if (b != '\n') {
            line.write(b);
        }
        if (b == '\n' || line.size() >= LONGEST_LINE_BYTES) {
            String text = line.toString(UTF_8).replace("\t", "    ").stripTrailing();
            line.reset();
            if (!text.isEmpty()) {
                log.accept(text);
            }
        }
    }
}
