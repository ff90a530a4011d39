package io.tagwell.it.faults;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tagwell.it.harness.Hub;
import io.tagwell.it.harness.Output;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * Sets the wall clock of the hub's process. Its monotonic clock runs on, as on a real machine. Under libfaketime the
 * JVM's timed waits can return at once, so this preloads a few lines of its own.
 */
final class SteppingClock {
    private final Hub hub;
    private final Path offset;
    private int probes;

    /** Takes effect at the hub's next start. */
    SteppingClock(Hub hub, Path folder) throws IOException, InterruptedException {
        this.hub = hub;
        offset = folder.resolve("clock");
        Path source = folder.resolve("stepping-clock.c");
        Path library = folder.resolve("stepping-clock.so");
        try (InputStream in = SteppingClock.class.getResourceAsStream("stepping-clock.c")) {
            Files.copy(in, source);
        }
        Output compiler = Output.of(
                new ProcessBuilder("cc", "-shared", "-fPIC", "-o", library.toString(), source.toString(), "-ldl"));
        assertThat(compiler.exitCode()).as(compiler.err()).isZero();
        write(Duration.ZERO);
        hub.environment("LD_PRELOAD", library.toString()).environment("STEPPING_CLOCK", offset.toString());
    }

    /** Steps it, and makes sure that the hub stamps a message with the new time. */
    void set(Duration ahead) throws IOException {
        write(ahead);
        String topic = "clock/" + ++probes;
        hub.rest().publish(topic, "1");
        Instant stamp = Instant.parse(
                hub.rest().history(topic, "value").get(0).path("time").asText());
        assertThat(Duration.between(Instant.now().plus(ahead), stamp).abs()).isLessThan(Duration.ofMinutes(5));
    }

    private void write(Duration ahead) throws IOException {
        ByteBuffer seconds = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.nativeOrder());
        Files.write(offset, seconds.putLong(ahead.toSeconds()).array(), CREATE, WRITE);
    }
}
