package io.tagwell.mqtt;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.source.Source;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A source's connection, once the broker has accepted it. It sends within that broker's limits. */
public record Online(MqttConnection connection, Welcome welcome) {
    /** {@link Source#send}, for a source that may not be connected. */
    public static void send(@Nullable Online online, Message answer)
            throws SetupException, UnavailableException, InterruptedException {
        Message message = forDevice(answer);
        required(online).awaitPublish(message);
    }

    /** {@link Source#command}, for a source that may not be connected. */
    public static void command(@Nullable Online online, Message command)
            throws SetupException, UnavailableException, InterruptedException {
        Message message = forDevice(command);
        Online live = required(online);
        live.connection.awaitCommand(live.welcome.fit(message));
    }

    /** Never retained, or the device would get it again at each connect. */
    private static Message forDevice(Message message) throws SetupException {
        Optional<String> fault = WireText.topicFault(message.topic());
        if (fault.isPresent()) {
            throw new SetupException("The command's topic is not legal: " + fault.get());
        }
        return new Message(message.topic(), message.payload(), message.qos(), false);
    }

    private static Online required(@Nullable Online online) throws UnavailableException {
        if (online == null) {
            throw new UnavailableException("The source is not connected, and a command is not kept for later");
        }
        return online;
    }

    public CompletableFuture<ReasonCode> publish(Message message) {
        return connection.publish(welcome.fit(message));
    }

    /** @throws SetupException if the broker refuses it */
    public void awaitPublish(Message message) throws SetupException, UnavailableException, InterruptedException {
        String what = "the message on " + message.topic();
        ReasonCode answer = connection.await(publish(message), what);
        if (answer.refused()) {
            throw new SetupException("The broker refused " + what + ": " + answer);
        }
    }
}
