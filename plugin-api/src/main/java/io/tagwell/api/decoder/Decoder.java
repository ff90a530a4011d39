package io.tagwell.api.decoder;

import org.osgi.annotation.versioning.ConsumerType;

/**
 * Turns one format's messages into samples. One host thread makes every call.
 *
 * <p>What it emits must depend only on its snapshot and the calls since, with a message's arrival as "now": after a
 * crash the host opens it at the snapshot, repeats the messages, and discards the samples that it already has.
 */
@ConsumerType
public interface Decoder extends AutoCloseable {
    /**
     * Decodes one message. If it throws, the message goes to the reject feed, its samples are dropped, and the next
     * one follows.
     */
    void decode(ReceivedMessage message, SampleSink samples) throws Exception;

    /** Called about once a second while no message waits, for timeouts. These calls are not repeated after a crash. */
    default void idle(long nowMicros, SampleSink samples) throws Exception {}

    /** Everything that it remembers, such as births. Called every few seconds while messages come. */
    default byte[] snapshot() throws Exception {
        return new byte[0];
    }

    @Override
    default void close() {}
}
