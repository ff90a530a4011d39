package io.tagwell.it.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What a command printed, and how it ended. */
public record Output(int exitCode, String out, String err) {
    /** Runs the command to its end, for a minute at most. */
    public static Output of(ProcessBuilder command) throws IOException, InterruptedException {
        return of(command, Duration.ofMinutes(1));
    }

    public static Output of(ProcessBuilder command, Duration limit) throws IOException, InterruptedException {
        Path out = Files.createTempFile("tagwell", ".out");
        Path err = Files.createTempFile("tagwell", ".err");
        try {
            Process process = command.redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            try {
                if (!process.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
                    throw new AssertionError(
                            command.command() + " did not end:\n" + Files.readString(out) + Files.readString(err));
                }
                return new Output(process.exitValue(), Files.readString(out), Files.readString(err));
            } finally {
                process.destroyForcibly();
            }
        } finally {
            Files.delete(out);
            Files.delete(err);
        }
    }
}
