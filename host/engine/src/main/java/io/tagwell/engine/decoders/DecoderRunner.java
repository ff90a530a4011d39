package io.tagwell.engine.decoders;

import static java.util.Objects.requireNonNull;

import io.tagwell.api.Status;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.api.decoder.ReceivedMessage;
import io.tagwell.api.decoder.SampleSink;
import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.api.value.Micros;
import io.tagwell.api.value.Quality;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.ingest.DecodedSample;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.payload.Reading;
import io.tagwell.engine.plugins.ConditionLog;
import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.records.Derivation;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Routed;
import io.tagwell.engine.sources.Sources;
import io.tagwell.engine.threads.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Feeds one format's stored messages to its decoder, and stores the samples. */
final class DecoderRunner extends Supervisor {
    private static final int MESSAGES_PER_CALL = 256;
    private static final int BYTES_PER_CALL = 1 << 20;
    private static final int MAX_PENDING = 4096;
    private static final int MAX_SAMPLES = 100_000;
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final long LIVE_MICROS = 5_000_000;

    private record Received(Message message, long arrivalMicros, String origin, boolean live)
            implements ReceivedMessage {}

    /** @param refusal why the decoder could not read the message, or null */
    private record Decoded(
            Routed from,
            List<DecodedSample> samples,
            @Nullable String refusal) {}

    private final HubServices hub;
    private final DecoderFactory factory;
    private final DecoderCursor cursor;
    private final Sources sources;

    DecoderRunner(
            HubServices hub, DecoderFactory factory, DecoderCursor cursor, ConditionLog condition, Sources sources) {
        super("decoder-" + cursor.format(), factory, condition, Secrets.NONE);
        this.hub = hub;
        this.factory = factory;
        this.cursor = cursor;
        this.sources = sources;
    }

    DecoderFactory factory() {
        return factory;
    }

    @Override
    protected void session(PluginThread calls) throws PluginFailure, IOException {
        cursor.feed().onReady(this::wake);
        byte[] snapshot = cursor.rewind();
        try (CommandContext context = new CommandContext(hub, cursor.format(), factory, sources)) {
            Session session =
                    new Session(calls, cursor.lastDerived(), open(calls, () -> factory.open(snapshot, context)));
            try {
                report(Status.RUNNING, null);
                session.run();
            } finally {
                session.awaitPending(0);
                close(calls, session.decoder);
            }
        } finally {
            cursor.feed().onReady(() -> {});
        }
    }

    private final class Session implements Outcome {
        private final PluginThread calls;
        private final Derivation done;
        private final Decoder decoder;
        private final Inlet inlet = hub.ingest().inlet(new Origin(Origin.Kind.PLUGIN, cursor.format()));
        private final AtomicInteger pending = new AtomicInteger();
        private volatile @Nullable IOException failure;
        private long taken = cursor.feed().cursor();
        private long unsaved;
        private boolean idleEmitted;

        Session(PluginThread calls, Derivation done, Decoder decoder) {
            this.calls = calls;
            this.done = done;
            this.decoder = decoder;
        }

        void run() throws PluginFailure, IOException {
            Deadline tick = Deadline.in(INTERVAL);
            while (!isStopping()) {
                List<Routed> messages = take();
                if (!messages.isEmpty()) {
                    await(calls.submit(() -> messages.stream().map(this::decode).toList()))
                            .forEach(this::store);
                    awaitPending(MAX_PENDING);
                } else if (!tick.passed()) {
                    sleep(tick.left());
                }
                if (tick.passed()) {
                    if (!cursor.feed().hasMore()) {
                        idle();
                    }
                    save();
                    tick = Deadline.in(INTERVAL);
                }
            }
        }

        private List<Routed> take() throws IOException {
            List<Routed> messages = new ArrayList<>();
            long bytes = 0;
            while (messages.size() < MESSAGES_PER_CALL && bytes < BYTES_PER_CALL) {
                Routed next = cursor.feed().poll();
                if (next == null) {
                    break;
                }
                taken = next.sequence();
                unsaved++;
                if (((StoredMessage) next.record()).decoder().equalsIgnoreCase(cursor.format())) {
                    messages.add(next);
                    bytes += next.bytes();
                }
            }
            return messages;
        }

        /** On the plugin's thread. An Error is no fault of the message, so it ends the session and skips nothing. */
        private Decoded decode(Routed from) {
            StoredMessage stored = (StoredMessage) from.record();
            Message message = stored.message();
            boolean live = from.sequence() > done.sequence() && now() - stored.arrivalMicros() < LIVE_MICROS;
            Message copy = new Message(message.topic(), message.payload().clone(), message.qos(), message.retained());
            List<DecodedSample> samples = new ArrayList<>();
            try {
                decoder.decode(
                        new Received(
                                copy, stored.arrivalMicros(), stored.origin().toString(), live),
                        sinkInto(samples));
                return new Decoded(from, samples, null);
            } catch (Exception e) {
                return new Decoded(
                        from,
                        List.of(),
                        "Not " + cursor.format() + ": " + Objects.toString(e.getMessage(), e.toString()));
            }
        }

        private void store(Decoded decoded) {
            long sequence = decoded.from().sequence();
            if (sequence < done.sequence()) {
                return;
            }
            pending.incrementAndGet();
            if (decoded.refusal() != null) {
                inlet.refuseStored((StoredMessage) decoded.from().record(), decoded.refusal(), this);
            } else {
                inlet.derive(decoded.samples(), new Derivation(cursor.format(), sequence, 0), done, this);
            }
        }

        private void idle() throws PluginFailure {
            List<DecodedSample> samples = await(calls.submit(() -> {
                List<DecodedSample> emitted = new ArrayList<>();
                decoder.idle(now(), sinkInto(emitted));
                return emitted;
            }));
            if (!samples.isEmpty()) {
                idleEmitted = true;
                pending.incrementAndGet();
                inlet.derive(samples, null, done, this);
            }
        }

        /** The samples go to disk before the cursor that says they are there. */
        private void save() throws PluginFailure, IOException {
            if (unsaved == 0 && !idleEmitted) {
                return;
            }
            byte[] snapshot = await(calls.submit(() -> requireNonNull(decoder.snapshot(), "The snapshot is null")));
            awaitPending(0);
            IOException failed = failure;
            if (failed != null) {
                throw failed;
            }
            cursor.save(taken, unsaved, snapshot);
            unsaved = 0;
            idleEmitted = false;
            succeeded();
        }

        void awaitPending(int atMost) {
            while (pending.get() > atMost) {
                sleep(INTERVAL);
            }
        }

        @Override
        public void stored() {
            int left = pending.decrementAndGet();
            if (left == 0 || left == MAX_PENDING) {
                wake();
            }
        }

        @Override
        public void refused(String reason) {
            stored();
        }

        @Override
        public void failed(IOException cause) {
            failure = cause;
            stored();
        }
    }

    private long now() {
        return Micros.of(hub.clock().instant());
    }

    private static SampleSink sinkInto(List<DecodedSample> samples) {
        return (topic, field, timeMicros, value, quality, timing) -> {
            if (samples.size() >= MAX_SAMPLES) {
                throw new IllegalArgumentException("the message is past the limit of 100,000 samples");
            }
            if (Topics.fault(topic).isPresent() || topic.startsWith("$") || quality < 0 || quality > Quality.MAX) {
                throw new IllegalArgumentException(
                        "the decoder gave an illegal topic or quality for the field " + field);
            }
            Reading reading = new Reading(topic, requireNonNull(field), timeMicros, requireNonNull(value), quality);
            samples.add(new DecodedSample(reading, requireNonNull(timing)));
        };
    }
}
