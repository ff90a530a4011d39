package io.tagwell.mqtt;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;

/** One of Paho's two clients, for one connection. No call waits. */
interface Paho {
    int NO_EXPIRY = 0;

    /** Hears, on a thread of Paho's, how a request ended. */
    interface Completion {
        void done(int packetId);

        void failed(Throwable cause);
    }

    void connect(ConnectOptions options, PahoSocket socket, Completion completion) throws Exception;

    /** @param expirySeconds the Message Expiry Interval, which only MQTT 5 has */
    void publish(Message message, int expirySeconds, Completion completion) throws Exception;

    void subscribe(String filter, Qos qos, Completion completion) throws Exception;

    void unsubscribe(String filter, Completion completion) throws Exception;
}
