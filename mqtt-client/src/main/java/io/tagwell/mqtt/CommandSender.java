package io.tagwell.mqtt;

import io.tagwell.api.UnavailableException;
import io.tagwell.api.UnconfirmedException;
import io.tagwell.api.mqtt.Message;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Sends messages that must arrive soon or never. TCP takes nothing back, so a ping goes first and keeps the message off
 * a link that has stalled. If the link stalls with the message on it, the connection is dropped with all it holds.
 */
final class CommandSender {
    /** For the ping before the message, and again for the one behind it. */
    static final int ANSWER_SECONDS = 2;

    /** How long an MQTT 5 broker may keep it for a subscriber. */
    static final int EXPIRY_SECONDS = 5;

    private static final String WITHIN = " within " + ANSWER_SECONDS + " s";

    private final MqttConnection connection;
    private final Function<Message, CompletableFuture<ReasonCode>> publisher;
    private final ScheduledThreadPoolExecutor timer;

    CommandSender(
            MqttConnection connection,
            Function<Message, CompletableFuture<ReasonCode>> publisher,
            ThreadFactory threads) {
        this.connection = connection;
        this.publisher = publisher;
        timer = new ScheduledThreadPoolExecutor(1, threads);
    }

    CompletableFuture<ReasonCode> send(Message command) {
        CompletableFuture<Boolean> clear = connection.roundTrip().handle((answer, lost) -> lost == null);
        unlessDone(clear, () -> clear.complete(false));
        return clear.thenCompose(answered -> answered
                ? publish(command)
                : CompletableFuture.failedFuture(new UnavailableException(
                        "The command was not sent, since the broker did not answer a ping" + WITHIN)));
    }

    private CompletableFuture<ReasonCode> publish(Message command) {
        CompletableFuture<ReasonCode> read = publisher
                .apply(command)
                .thenCompose(code -> connection.roundTrip().thenApply(answer -> code));
        unlessDone(
                read,
                () -> connection.abort(new UnavailableException(
                        "The broker did not confirm a command" + WITHIN + ", so the connection was reset")));
        return read.exceptionally(lost -> {
            throw new CompletionException(new UnconfirmedException(
                    "The broker did not confirm the command" + WITHIN
                            + ". It may have arrived; the connection is dropped, so the hub sends no more of it",
                    lost));
        });
    }

    private void unlessDone(CompletableFuture<?> awaited, Runnable giveUp) {
        try {
            var unused = timer.schedule(
                    () -> {
                        if (!awaited.isDone()) {
                            giveUp.run();
                        }
                    },
                    ANSWER_SECONDS,
                    TimeUnit.SECONDS);
        } catch (RejectedExecutionException closed) {
            giveUp.run();
        }
    }

    /** Once the connection has ended, which fails all that is awaited. */
    void stop() {
        timer.shutdownNow();
    }
}
