package io.tagwell.it.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.atomic.AtomicLong;

/** Loopback ports below the range that the system hands out, so that no connection takes one during a restart. */
public final class Ports {
    private static final int FIRST = 10_000;
    private static final int COUNT = 10_000;
    private static final int PER_PROCESS = 97;

    // Each process starts elsewhere, so that two builds on one machine keep apart.
    private static final AtomicLong NEXT =
            new AtomicLong(ProcessHandle.current().pid() * PER_PROCESS);

    private Ports() {}

    public static int free() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + (int) (NEXT.getAndIncrement() % COUNT);
            try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException e) {
                // In use: try the next.
            }
        }
        throw new AssertionError("No port is free");
    }
}
