package io.tagwell.mqtt;

import io.tagwell.api.mqtt.Message;

/**
 * Takes a connection's messages, one at a time and in order, on the connection's own thread. A call may block for as
 * long as it likes: reading stops, and keep-alive goes on. Closing the connection interrupts it.
 *
 * <p>Nothing is acknowledged until {@code acknowledge} runs, on any thread. Run them in the order of arrival. One that
 * runs after its connection ended does nothing.
 */
public interface Receiver {
    /** For a connection that wants no messages. It acknowledges none. */
    Receiver NONE = new Receiver() {
        @Override
        public void message(Message message, Runnable acknowledge) {}

        @Override
        public void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge) {}
    };

    void message(Message message, Runnable acknowledge) throws InterruptedException;

    /** A message that is too large, or whose topic is not legal, with the start of its payload. */
    void skipped(Message start, long payloadBytes, String reason, Runnable acknowledge) throws InterruptedException;
}
