package io.tagwell.engine.decoders;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.UnconfirmedException;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.decoder.DeclaredWorld;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Value;
import io.tagwell.engine.ingest.DecodedSamples;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.records.Interruption;
import io.tagwell.engine.records.Retirement;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Routed;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** An open decoder, with what it is called for. Each method but describe and command runs on the plugin's thread. */
final class OpenDecoder {
    private static final long LIVE_MICROS = 5_000_000;
    private static final Duration ANSWER_TIME = Duration.ofSeconds(15);
    private static final Duration COMMAND_MAKING_TIME = Duration.ofSeconds(2);

    private record Received(Message message, long arrivalMicros, String origin, boolean live)
            implements ReceivedMessage {}

    record Decoded(Routed from, DecodedSamples samples) {}

    private final Decoder decoder;
    private final FormatContext context;
    private final PluginThread calls;
    private final Clock clock;
    private final long replayThrough;

    OpenDecoder(Decoder decoder, FormatContext context, PluginThread calls, Clock clock, long replayThrough) {
        this.decoder = decoder;
        this.context = context;
        this.calls = calls;
        this.clock = clock;
        this.replayThrough = replayThrough;
    }

    /** An Error is no fault of a message, so it ends the session and skips nothing. */
    List<Decoded> decode(List<Routed> records) throws Exception {
        List<Decoded> decoded = new ArrayList<>(records.size());
        for (Routed from : records) {
            DecodedSamples samples = new DecodedSamples();
            boolean replayed = from.sequence() <= replayThrough;
            context.setReplaying(replayed);
            if (from.record() instanceof Interruption gap && gap.restart()) {
                decoder.restarted(FormatContext.nameOf(gap.origin()), gap.arrivalMicros(), samples);
            } else if (from.record() instanceof Interruption gap) {
                decoder.interrupted(FormatContext.nameOf(gap.origin()), gap.arrivalMicros(), samples);
            } else if (from.record() instanceof Retirement retired) {
                decoder.forget(retired.device(), retired.arrivalMicros(), samples);
            } else {
                decode((StoredMessage) from.record(), replayed, samples);
            }
            decoded.add(new Decoded(from, samples));
        }
        context.setReplaying(false);
        return decoded;
    }

    private void decode(StoredMessage stored, boolean replayed, DecodedSamples samples) {
        Message message = stored.message();
        Message copy = new Message(message.topic(), message.payload().clone(), message.qos(), message.retained());
        boolean live = !replayed && Micros.of(clock.instant()) - stored.arrivalMicros() < LIVE_MICROS;
        try {
            decoder.decode(
                    new Received(copy, stored.arrivalMicros(), FormatContext.nameOf(stored.origin()), live), samples);
        } catch (Exception e) {
            samples.discard("Not " + context.id() + ": " + Objects.toString(e.getMessage(), e.toString()));
        }
    }

    DecodedSamples idle() throws Exception {
        DecodedSamples samples = new DecodedSamples();
        decoder.idle(Micros.of(clock.instant()), samples);
        return samples;
    }

    byte[] snapshot() throws Exception {
        return requireNonNull(decoder.snapshot(), "The snapshot is null");
    }

    Optional<DeclaredWorld> world() throws Exception {
        return decoder.world();
    }

    Optional<String> describe(@Nullable String topic) throws SetupException, UnavailableException {
        return answer(calls.submit(() -> decoder.describe(topic)), ANSWER_TIME);
    }

    /** Nothing is sent if the decoder answers too late: by then the caller has been told that it failed. */
    Optional<Command> command(String topic, String field, Value value) throws SetupException, UnavailableException {
        Optional<Command> command =
                answer(calls.submit(() -> decoder.command(topic, field, value)), COMMAND_MAKING_TIME);
        if (command.isPresent()) {
            send(command.get());
        }
        return command;
    }

    /** Where the wait for the outcome is cut short, the command may have left all the same. */
    private void send(Command command) throws SetupException, UnavailableException {
        try {
            context.command(command).get(ANSWER_TIME.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TimeoutException || e.getCause() instanceof InterruptedException) {
                throw unconfirmed(e);
            }
            throw failure(e);
        } catch (TimeoutException e) {
            throw unconfirmed(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unconfirmed(e);
        }
    }

    private static UnconfirmedException unconfirmed(Exception cause) {
        return new UnconfirmedException("The command was not confirmed in time, and may have arrived", cause);
    }

    private static UnavailableException failure(ExecutionException failed) throws SetupException {
        Throwable cause = requireNonNull(failed.getCause());
        if (cause instanceof SetupException refused) {
            throw refused;
        } else if (cause instanceof IllegalArgumentException unfit) {
            throw unfit;
        }
        return cause instanceof UnavailableException known
                ? known
                : new UnavailableException(Objects.toString(cause.getMessage(), cause.toString()), failed);
    }

    private static <T> T answer(CompletableFuture<T> call, Duration limit) throws SetupException, UnavailableException {
        try {
            return call.get(limit.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw failure(e);
        } catch (TimeoutException e) {
            throw new UnavailableException("There was no answer within " + limit.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("The hub is stopping", e);
        }
    }
}
