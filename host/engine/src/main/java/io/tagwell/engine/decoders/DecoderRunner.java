package io.tagwell.engine.decoders;

import io.tagwell.api.Status;
import io.tagwell.api.decoder.Decoder;
import io.tagwell.api.decoder.DecoderFactory;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.ingest.DecodedSamples;
import io.tagwell.engine.ingest.Inlet;
import io.tagwell.engine.ingest.Outcome;
import io.tagwell.engine.plugins.PluginFailure;
import io.tagwell.engine.plugins.PluginThread;
import io.tagwell.engine.plugins.Secrets;
import io.tagwell.engine.plugins.Supervisor;
import io.tagwell.engine.records.Derivation;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.Retirement;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.records.TopicRecord;
import io.tagwell.engine.routing.Routed;
import io.tagwell.engine.sources.Sources;
import io.tagwell.engine.threads.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Feeds one format's stored messages to its decoder, and stores the samples. */
final class DecoderRunner extends Supervisor {
    private static final int MESSAGES_PER_CALL = 256;
    private static final int BYTES_PER_CALL = 256 << 10;
    private static final int MAX_PENDING = 1024;
    /** How many samples, and messages, may wait for a change of the world. */
    private static final int MAX_HELD = 250_000;

    private static final long MAX_HELD_BYTES = 32 << 20;
    private static final Duration IDLE_INTERVAL = Duration.ofMillis(200);
    private static final Duration SAVE_INTERVAL = Duration.ofSeconds(1);
    private static final Duration CATCH_UP_TIME = Duration.ofSeconds(2);

    /** @param upToDate whether it has seen every message that was acknowledged before it was asked for */
    record Asked(OpenDecoder decoder, boolean upToDate) {}

    private final HubServices hub;
    private final DecoderFactory factory;
    private final Format format;
    private final DecoderCursor cursor;
    private final Sources sources;
    private volatile @Nullable Session current;
    private volatile @Nullable Halt halt;

    DecoderRunner(HubServices hub, DecoderFactory factory, Format format, Sources sources) {
        super("decoder-" + format.name(), factory, format.condition(), Secrets.NONE);
        this.hub = hub;
        this.factory = factory;
        this.format = format;
        this.cursor = format.cursor();
        this.sources = sources;
    }

    DecoderFactory factory() {
        return factory;
    }

    /** The decoder, once it has seen every message that was acknowledged before the call, if that does not take long. */
    Optional<Asked> caughtUp() throws IOException {
        hub.router().awaitTail();
        long tail = hub.router().position();
        Session session = current;
        if (session == null) {
            return Optional.empty();
        }
        CompletableFuture<Boolean> reached = new CompletableFuture<>();
        session.askers.add(reached);
        wake();
        boolean idle = reached.completeOnTimeout(false, CATCH_UP_TIME.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        session.askers.removeIf(CompletableFuture::isDone);
        return Optional.of(new Asked(session.decoder, idle || session.seenThrough >= tail));
    }

    boolean isFailing() {
        return current == null && condition().isFault();
    }

    /** It takes the place of an earlier one that is not yet reached. */
    Halt haltPast(long sequence) {
        Halt asked = new Halt(sequence, this::wake);
        halt = asked;
        wake();
        return asked;
    }

    @Override
    protected void session(PluginThread calls) throws PluginFailure, IOException {
        cursor.feed().onReady(this::wake);
        byte[] snapshot = cursor.rewind();
        Derivation done = cursor.lastDerived();
        try (FormatContext context = new FormatContext(hub, format, factory, sources)) {
            Decoder decoder = open(calls, () -> factory.open(snapshot, context));
            Session session = new Session(
                    calls,
                    done,
                    new OpenDecoder(decoder, context, calls, hub.clock(), done.sequence()),
                    snapshot.length);
            try {
                current = session;
                report(Status.RUNNING, null);
                session.run();
            } finally {
                current = null;
                session.awaitPending(0);
                close(calls, decoder);
            }
        } finally {
            cursor.feed().onReady(() -> {});
        }
    }

    private final class Session implements Outcome {
        private final PluginThread calls;
        private final Derivation done;
        private final OpenDecoder decoder;
        private final SnapshotPace pace;
        private final WorldKeeper world = new WorldKeeper(hub, format.name());
        private final Inlet inlet = hub.ingest().inlet(new Origin(Origin.Kind.PLUGIN, format.name()));
        private final Queue<CompletableFuture<Boolean>> askers = new ConcurrentLinkedQueue<>();
        private final List<OpenDecoder.Decoded> held = new ArrayList<>();
        private final AtomicInteger pending = new AtomicInteger();
        private volatile @Nullable IOException failure;
        private volatile long seenThrough;
        private long taken = cursor.feed().cursor();
        private long unsaved;
        private long heldSamples;
        private long heldBytes;
        private boolean worldChecked;

        Session(PluginThread calls, Derivation done, OpenDecoder decoder, int snapshotBytes) {
            this.calls = calls;
            this.done = done;
            this.decoder = decoder;
            pace = new SnapshotPace(snapshotBytes);
        }

        void run() throws PluginFailure, IOException {
            Deadline idleAt = Deadline.in(IDLE_INTERVAL);
            Deadline saveAt = Deadline.in(SAVE_INTERVAL);
            while (!isStopping()) {
                boolean busy = decodeSome();
                Deadline compileAt = world.due();
                if (compileAt != null && !compileAt.passed() && heldSamples < MAX_HELD && heldBytes < MAX_HELD_BYTES) {
                    sleep(busy ? Duration.ZERO : compileAt.left());
                    continue;
                }
                // Each wait may use up the wake-up of a message that came meanwhile.
                boolean waited = !held.isEmpty() || compileAt != null || idleAt.passed() || saveAt.passed();
                storeHeld();
                if (idleAt.passed()) {
                    idle();
                    idleAt = Deadline.in(IDLE_INTERVAL);
                }
                if (saveAt.passed()) {
                    save(pace.isDue() ? await(calls.submit(decoder::snapshot)) : null);
                    saveAt = Deadline.in(SAVE_INTERVAL);
                }
                Halt asked = halt;
                if (asked != null && asked.isDueAt(seenThrough)) {
                    standStill(asked);
                } else if (!busy && !waited) {
                    answerAskers();
                    sleep(idleAt.left());
                }
            }
            if (held.isEmpty() && pace.hasChanged()) {
                save(calls.call(DRAIN_TIME, decoder::snapshot));
            }
        }

        private void standStill(Halt asked) throws PluginFailure, IOException {
            save(pace.hasChanged() ? await(calls.submit(decoder::snapshot)) : null);
            asked.begin();
            while (!asked.isOver() && !isStopping()) {
                sleep(SAVE_INTERVAL);
            }
            asked.end();
        }

        private boolean decodeSome() throws PluginFailure, IOException {
            long before = unsaved;
            long routed = hub.router().position();
            List<Routed> records = take();
            long through = cursor.feed().hasMore() ? taken : Math.max(taken, routed);
            if (!records.isEmpty()) {
                for (OpenDecoder.Decoded decoded : await(calls.submit(() -> decoder.decode(records)))) {
                    hold(decoded);
                }
            }
            seenThrough = through;
            return unsaved > before;
        }

        private List<Routed> take() throws IOException {
            List<Routed> records = new ArrayList<>();
            long bytes = 0;
            for (int count = 0; count < MESSAGES_PER_CALL && bytes < BYTES_PER_CALL; count++) {
                Routed next = cursor.feed().poll();
                if (next == null) {
                    break;
                }
                taken = next.sequence();
                unsaved++;
                pace.changed(next.bytes());
                if (isOurs(next.record())) {
                    records.add(next);
                    bytes += next.bytes();
                }
            }
            return records;
        }

        private boolean isOurs(TopicRecord record) {
            if (record instanceof StoredMessage stored) {
                return stored.decoder().equalsIgnoreCase(format.name());
            }
            return !(record instanceof Retirement retired) || retired.format().equalsIgnoreCase(format.name());
        }

        /** What a replayed message did to the world is in force already, since that precedes its samples. */
        private void hold(OpenDecoder.Decoded decoded) {
            long sequence = decoded.from().sequence();
            if (sequence >= done.sequence()) {
                held.add(decoded);
                heldSamples += 1 + decoded.samples().size();
                heldBytes += decoded.from().bytes();
            }
            if (sequence > done.sequence() && decoded.samples().changesWorld()) {
                world.changed();
            }
        }

        private void storeHeld() throws PluginFailure, IOException {
            if (world.due() != null) {
                putWorld();
            }
            for (OpenDecoder.Decoded decoded : held) {
                long sequence = decoded.from().sequence();
                String refusal = decoded.samples().refusal();
                if (refusal != null
                        && sequence > done.sequence()
                        && decoded.from().record() instanceof StoredMessage stored) {
                    pending.incrementAndGet();
                    inlet.refuseStored(stored, refusal, this);
                }
                if (sequence > done.sequence()) {
                    refuseEarlier(decoded.samples());
                }
                pending.incrementAndGet();
                inlet.derive(decoded.samples(), new Derivation(format.name(), sequence, 0), done, this);
            }
            held.clear();
            heldSamples = 0;
            heldBytes = 0;
            awaitPending(MAX_PENDING);
        }

        private void refuseEarlier(DecodedSamples samples) {
            samples.forEachEarlierRefusal((message, reason) -> {
                pending.incrementAndGet();
                inlet.refuseHeld(message, reason, this);
            });
        }

        private void putWorld() throws PluginFailure, IOException {
            world.put(await(calls.submit(decoder::world)));
            worldChecked = true;
        }

        private void idle() throws PluginFailure, IOException {
            if (cursor.feed().hasMore()) {
                return;
            }
            DecodedSamples samples = await(calls.submit(decoder::idle));
            // Another version of the plugin may make another world of the same snapshot.
            if (samples.changesWorld() || !worldChecked) {
                putWorld();
            }
            if (samples.size() > 0 || samples.hasEarlier()) {
                pace.changed(0);
                refuseEarlier(samples);
                pending.incrementAndGet();
                inlet.derive(samples, null, done, this);
            }
        }

        private void answerAskers() {
            List<CompletableFuture<Boolean>> asked =
                    askers.stream().filter(asker -> !asker.isDone()).toList();
            if (!asked.isEmpty() && !cursor.feed().hasMore()) {
                awaitPending(0);
                asked.forEach(asker -> asker.complete(true));
                wake();
            }
        }

        /** The samples go to disk before the cursor that says they are there. */
        private void save(byte @Nullable [] snapshot) throws IOException {
            if (unsaved == 0 && snapshot == null) {
                return;
            }
            awaitPending(0);
            IOException failed = failure;
            if (failed != null) {
                throw failed;
            }
            cursor.save(taken, unsaved, snapshot);
            if (snapshot != null) {
                pace.written(snapshot.length);
            }
            unsaved = 0;
            succeeded();
        }

        void awaitPending(int atMost) {
            while (pending.get() > atMost) {
                sleep(SAVE_INTERVAL);
            }
        }

        @Override
        public void stored() {
            int left = pending.decrementAndGet();
            if (left == MAX_PENDING || left == 0) {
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
}
