package io.tagwell.plugin.sparkplug.internal.edge;

import io.tagwell.api.mqtt.Message;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One stay at a broker, from CONNECT to NDEATH. */
interface Uplink {
    /** A broker that a node can connect to. */
    interface Broker {
        /**
         * Connects, and subscribes to the node's commands and its primary host's STATE.
         *
         * @param inbox hears those messages, on any thread
         */
        Uplink connect(BdSeq bdSeq, Consumer<Message> inbox) throws Exception;
    }

    int maxPacketBytes();

    /** Sends a message behind those before it. A failure ends the link. */
    void publish(Message message);

    /** Completes normally only once the broker has all that was published before. */
    CompletableFuture<?> roundTrip();

    /** Why the link is lost, once it is. */
    CompletableFuture<Exception> ended();

    /** Takes leave, with an NDEATH if the node was born here. */
    void close(boolean born);
}
