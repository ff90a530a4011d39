package io.tagwell.mqtt;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Whole packets on their way out. Nobody who adds one waits for the network, and all that are waiting leave in one
 * write. It also pings, whatever the reader is doing.
 */
final class Outbox {
    private static final int BUFFER_BYTES = 32 << 10;
    private static final byte[] PING = Packets.of(Packets.PINGREQ);
    private static final byte[] END = new byte[0];

    private final BlockingQueue<byte[]> packets = new LinkedBlockingQueue<>();
    private final Queue<CompletableFuture<@Nullable Void>> pings = new ArrayDeque<>();
    private final AtomicBoolean uploadMoved = new AtomicBoolean();
    private volatile long pingEveryNanos = Long.MAX_VALUE;
    private volatile @Nullable Exception failure;

    void add(byte[] packet) {
        if (failure == null) {
            packets.add(packet);
        }
    }

    /** Completes when the broker has answered, and so has read everything that was added before. */
    synchronized CompletableFuture<@Nullable Void> ping() {
        Exception cause = failure;
        if (cause != null) {
            return CompletableFuture.failedFuture(cause);
        }
        CompletableFuture<@Nullable Void> answer = new CompletableFuture<>();
        pings.add(answer);
        packets.add(PING);
        return answer;
    }

    void pingAnswered() {
        CompletableFuture<@Nullable Void> answer;
        synchronized (this) {
            answer = pings.poll();
        }
        if (answer != null) {
            answer.complete(null);
        }
    }

    void pingEvery(Duration period) {
        pingEveryNanos = period.toNanos();
        // Wakes the writer, which is waiting without a deadline.
        add(new byte[0]);
    }

    /** Whether a write of more than one buffer has advanced since this was last asked. */
    boolean uploadMoved() {
        return uploadMoved.getAndSet(false);
    }

    /** Ends the output after what has been added so far. */
    void finish() {
        packets.add(END);
    }

    void fail(Exception cause) {
        List<CompletableFuture<@Nullable Void>> unanswered;
        synchronized (this) {
            failure = cause;
            unanswered = List.copyOf(pings);
            pings.clear();
        }
        packets.clear();
        finish();
        unanswered.forEach(answer -> answer.completeExceptionally(cause));
    }

    /** Runs until {@link #finish} or {@link #fail}. */
    @SuppressWarnings("FutureReturnValueIgnored") // The reader notices a keep-alive ping that is not answered.
    void writeTo(OutputStream link) throws IOException, InterruptedException {
        OutputStream out = new BufferedOutputStream(link, BUFFER_BYTES);
        long lastPing = System.nanoTime();
        long unflushed = 0;
        while (true) {
            byte[] packet = unflushed > 0 ? packets.poll() : null;
            if (packet == null) {
                out.flush();
                unflushed = 0;
                packet = packets.poll(pingEveryNanos - (System.nanoTime() - lastPing), TimeUnit.NANOSECONDS);
            }
            if (packet == END) {
                out.close();
                return;
            }
            for (int at = 0; packet != null && at < packet.length; at += BUFFER_BYTES) {
                int length = Math.min(BUFFER_BYTES, packet.length - at);
                out.write(packet, at, length);
                unflushed += length;
                if (unflushed > BUFFER_BYTES) {
                    uploadMoved.set(true);
                }
            }
            if (System.nanoTime() - lastPing >= pingEveryNanos) {
                lastPing = System.nanoTime();
                ping();
            }
        }
    }
}
