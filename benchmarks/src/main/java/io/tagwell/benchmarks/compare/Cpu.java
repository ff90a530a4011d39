package io.tagwell.benchmarks.compare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** The processor seconds that processes have used so far. */
final class Cpu {
    private Cpu() {}

    /** Contenders run one at a time, so this is the present one's. The load is left out. */
    static double ofChildren() {
        return ProcessHandle.current().descendants().mapToDouble(Cpu::of).sum();
    }

    /** Of a JVM on Linux. Its compilers work most at first, which would make whatever is measured later look cheap. */
    static double withoutCompilers(long pid) throws IOException {
        double seconds = of(ProcessHandle.of(pid).orElseThrow());
        try (Stream<Path> threads = Files.list(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads.toList()) {
                seconds -= ofCompiler(thread);
            }
        }
        return seconds;
    }

    private static double ofCompiler(Path thread) throws IOException {
        try {
            if (!Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
                return 0;
            }
            String times = Files.readString(thread.resolve("schedstat"));
            return Long.parseLong(times.substring(0, times.indexOf(' '))) / 1e9;
        } catch (NoSuchFileException ended) {
            return 0;
        }
    }

    private static double of(ProcessHandle process) {
        return process.info().totalCpuDuration().orElse(Duration.ZERO).toNanos() / 1e9;
    }
}
