package io.tagwell.engine.decoders;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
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

/** An open decoder, with what it is called for. Each method but the last two runs on the plugin's thread. */
final class OpenDecoder {
    private static final long LIVE_MICROS = 5_000_000;
    private static final Duration ANSWER_TIME = Duration.ofSeconds(15);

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
            if (from.record() instanceof Interruption gap) {
                decoder.interrupted(FormatContext.nameOf(gap.origin()), gap.arrivalMicros(), samples);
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
        return answer(calls.submit(() -> decoder.describe(topic)));
    }

    /** Nothing is sent if the decoder answers too late: by then the caller has been told that it failed. */
    Optional<Command> command(String topic, String field, Value value) throws SetupException, UnavailableException {
        Optional<Command> command = answer(calls.submit(() -> decoder.command(topic, field, value)));
        if (command.isPresent()) {
            answer(context.send(command.get()).toCompletableFuture());
        }
        return command;
    }

    private static <T> T answer(CompletableFuture<T> call) throws SetupException, UnavailableException {
        try {
            return call.get(ANSWER_TIME.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            if (cause instanceof SetupException refused) {
                throw refused;
            } else if (cause instanceof IllegalArgumentException unfit) {
                throw unfit;
            }
            throw new UnavailableException(Objects.toString(cause.getMessage(), cause.toString()), e);
        } catch (TimeoutException e) {
            throw new UnavailableException("There was no answer within " + ANSWER_TIME.toSeconds() + " s", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnavailableException("The hub is stopping", e);
        }
    }
}
