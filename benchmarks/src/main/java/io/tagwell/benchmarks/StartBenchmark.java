package io.tagwell.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.it.harness.Hub;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;

/** From starting the script to the first healthy reply, and the memory of a hub with nothing to do. */
final class StartBenchmark implements Benchmark {
    private static final Duration IDLE = Duration.ofSeconds(10);

    @Override
    public void run(Figures figures, Path scratch) throws Exception {
        try (Hub hub = Hub.create()) {
            figures.add("First start, until healthy", secondsUntilHealthy(hub), "s");
            hub.stop();
            figures.add("Later start, until healthy", secondsUntilHealthy(hub), "s");
            Thread.sleep(IDLE.toMillis());
            figures.add("Resident memory after 10 s idle", Load.residentMegabytes(hub), "MB");
        }
    }

    static double secondsUntilHealthy(Hub hub) throws InterruptedException {
        long start = System.nanoTime();
        hub.launch();
        while (!isHealthy(hub.httpPort())) {
            if (!hub.isRunning()) {
                throw new IllegalStateException(hub.log());
            }
            Thread.sleep(20);
        }
        return (System.nanoTime() - start) / 1e9;
    }

    /** By a bare socket, since starting an HTTP client would take one of the cores from the hub. */
    private static boolean isHealthy(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write("GET /api/health HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n\r\n".getBytes(UTF_8));
            return new String(socket.getInputStream().readNBytes(12), UTF_8).endsWith("200");
        } catch (IOException notListening) {
            return false;
        }
    }
}
