package io.tagwell.engine.ingest;

import io.tagwell.api.mqtt.Message;
import java.io.IOException;
import java.util.concurrent.Semaphore;

/** Bounds the large messages that all senders together have between decoding and the disk. Thread-safe. */
final class LargeMessages {
    private static final int LARGE_BYTES = 64 << 10;

    /** Decoding and storing take several times as much. */
    private final int roomBytes = (int) Math.min(
            1 << 30, Math.max(Message.MAX_PAYLOAD_BYTES, Runtime.getRuntime().maxMemory() / 32));

    private final Semaphore room = new Semaphore(roomBytes, true);

    /** Waits until there is room, which the outcome that it returns gives back. */
    Outcome enter(int payloadBytes, Outcome outcome) {
        if (payloadBytes < LARGE_BYTES) {
            return outcome;
        }
        int bytes = Math.min(payloadBytes, roomBytes);
        room.acquireUninterruptibly(bytes);
        return new Outcome() {
            @Override
            public void stored() {
                room.release(bytes);
                outcome.stored();
            }

            @Override
            public void refused(String reason) {
                room.release(bytes);
                outcome.refused(reason);
            }

            @Override
            public void failed(IOException cause) {
                room.release(bytes);
                outcome.failed(cause);
            }
        };
    }
}
