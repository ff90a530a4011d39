package io.tagwell.broker.session;

import io.tagwell.api.mqtt.Message;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.records.Envelope;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Decodes large payloads off the loop, where each would hold up every client. */
final class LargeDecoding {
    private static final int FROM_BYTES = 64 << 10;

    /** Past this the loop decodes too, which slows the senders and so bounds what waits. */
    private static final long MAX_WAITING_BYTES = 64 << 20;

    private final Executor loop;
    private final Executor decoder;
    private long waitingBytes;

    LargeDecoding(Executor loop, Executor decoder) {
        this.loop = loop;
        this.decoder = decoder;
    }

    boolean takes(Message message) {
        return message.payload().length >= FROM_BYTES && waitingBytes < MAX_WAITING_BYTES;
    }

    /** @param onDecoded runs on the loop */
    void start(Inlet inlet, Message message, Envelope envelope, Consumer<Inlet.Decoded> onDecoded) {
        waitingBytes += message.payload().length;
        decoder.execute(() -> {
            Inlet.Decoded decoded = inlet.decode(message, envelope);
            loop.execute(() -> {
                waitingBytes -= message.payload().length;
                onDecoded.accept(decoded);
            });
        });
    }
}
