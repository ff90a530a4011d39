package io.tagwell.broker.session;

import io.tagwell.broker.packet.ServerPacket;
import java.net.InetAddress;

/** The socket of one connection. Only the loop calls it, and it never calls back while it is being called. */
public interface Link {
    InetAddress address();

    /** Queues a packet. What is queued in one turn of the loop leaves together. */
    void send(ServerPacket packet);

    /** Whether more messages may be sent. If not, {@link Connection#writable} hears when they may. */
    boolean isWritable();

    void setReading(boolean reading);

    /** From now on, what the client has not taken when the socket closes never reaches it. */
    default void discardUnsentOnClose() {}

    /** Closes the socket after what is queued. */
    void close();
}
