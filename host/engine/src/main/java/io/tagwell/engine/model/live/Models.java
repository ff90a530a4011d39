package io.tagwell.engine.model.live;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.compile.WorldCompiler;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.StateChange;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.journal.AppendListener;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Every world's generations, in the order of the journal. Thread-safe.
 *
 * <p>A change is made in three steps: its text is committed to the state store, its record is appended to the journal,
 * and the router hands that record to {@link #routed} before it routes any later one. So whoever has been given a
 * message knows of every change before it. Places are {@link #save saved} before the router's checkpoint passes them;
 * until then a start finds them again by routing.
 */
public final class Models {
    private static final Duration PLACING_LIMIT = Duration.ofSeconds(30);

    /** A change on its way through the journal. After a failure it stays, since its record may yet turn up. */
    private record Attempt(Generation generation, @Nullable World world, CompletableFuture<Boolean> placed) {}

    private final Journal<JournalRecord> journal;
    private final ModelStore store;
    private final CompiledWorlds compiled;
    private final Events events;
    private final Clock clock;
    /** By sequence. A world's last entry is never dropped, so its numbers go on if it comes back. */
    private final Map<WorldId, NavigableMap<Long, Generation>> timelines = new ConcurrentHashMap<>();

    private final Map<WorldId, Attempt> attempts = new ConcurrentHashMap<>();
    private final Map<Object, Long> keptFrom = new ConcurrentHashMap<>();
    private final Queue<ModelStore.Placed> unsaved = new ConcurrentLinkedQueue<>();
    private final List<Consumer<ModelChange>> listeners = new CopyOnWriteArrayList<>();
    private final ReentrantLock changing = new ReentrantLock();
    private final Object saving = new Object();
    /** Whether the store may hold what no timeline has. Guarded by {@link #changing}. */
    private boolean littered = true;

    public Models(Journal<JournalRecord> journal, StateStore state, Events events, Clock clock) throws IOException {
        this.journal = journal;
        this.events = events;
        this.clock = clock;
        store = new ModelStore(state);
        compiled = new CompiledWorlds(store, events);
        for (ModelStore.Placed placed : store.places()) {
            place(placed.generation(), placed.sequence());
        }
    }

    /** The last sequence that a stored change names, which the journal must never give out again. */
    public static long furthestChange(StateStore state) throws IOException {
        return new ModelStore(state)
                .places().stream().mapToLong(ModelStore.Placed::sequence).max().orElse(0);
    }

    private void place(Generation generation, long sequence) {
        timelines
                .computeIfAbsent(generation.world(), id -> new ConcurrentSkipListMap<>())
                .put(sequence, generation);
    }

    private NavigableMap<Long, Generation> timeline(WorldId id) {
        return timelines.getOrDefault(id, Collections.emptyNavigableMap());
    }

    /**
     * The world in force for the record at this sequence, which has been routed; nothing if there was none. It may
     * read the disk and compile, so keep the result until {@link #changeAfter}. Where the journal has been let go,
     * the oldest generation that is kept stands in.
     */
    public Optional<World> at(WorldId id, long sequence) throws IOException {
        NavigableMap<Long, Generation> timeline = timeline(id);
        Map.Entry<Long, Generation> entry = timeline.floorEntry(sequence);
        if (entry == null) {
            entry = timeline.firstEntry();
            if (entry != null && entry.getValue().first()) {
                return Optional.empty();
            }
        }
        while (entry != null && !entry.getValue().ended()) {
            Map.Entry<Long, Generation> next = timeline.higherEntry(entry.getKey());
            World world = compiled.get(entry.getValue(), next == null);
            if (world != null) {
                return Optional.of(world);
            }
            entry = next;
        }
        return Optional.empty();
    }

    /** Today's world. */
    public Optional<World> current(WorldId id) throws IOException {
        return at(id, Long.MAX_VALUE);
    }

    /** Today's model as JSON, without its comments. */
    public Optional<byte[]> text(WorldId id) throws IOException {
        Map.Entry<Long, Generation> last = timeline(id).lastEntry();
        return last == null || last.getValue().ended() ? Optional.empty() : store.text(last.getValue());
    }

    /** The first change of the world past this sequence, among those that have been routed. Quick. */
    public Optional<ModelChange> changeAfter(WorldId id, long sequence) {
        return change(timeline(id).higherEntry(sequence));
    }

    /** The change that is in force at this sequence, which may be the world's end. Quick. */
    public Optional<ModelChange> changeAt(WorldId id, long sequence) {
        return change(timeline(id).floorEntry(sequence));
    }

    private static Optional<ModelChange> change(Map.@Nullable Entry<Long, Generation> entry) {
        return entry == null ? Optional.empty() : Optional.of(entry.getValue().at(entry.getKey()));
    }

    /** The last change of each world that has not ended, by name. */
    public List<ModelChange> inForce() {
        return timelines.keySet().stream()
                .sorted()
                .flatMap(id -> changeAt(id, Long.MAX_VALUE).stream())
                .filter(change -> !change.ended())
                .toList();
    }

    /**
     * Adds a listener for each later change. It runs on the router's thread before any later record is routed, so it
     * must be quick and must not wait for the router. By then {@link #at} gives the new world without compiling.
     *
     * @return what removes the listener
     */
    public Runnable onChange(Consumer<ModelChange> listener) {
        listeners.add(listener);
        return () -> listeners.remove(listener);
    }

    /**
     * Puts a model in force for every message that is stored after this returns. It may use the disk reserve. The same
     * model again makes no generation.
     *
     * @throws FaultyModelException which leaves the last good one in force
     */
    public World put(WorldId id, JsonNode model) throws FaultyModelException, IOException {
        return put(WorldCompiler.compile(id, 0, model), model);
    }

    /** @param world compiled from the model */
    World put(World world, JsonNode model) throws IOException {
        byte[] text = ModelText.plain(model);
        String digest = ModelText.digest(text);
        changing.lock();
        try {
            Map.Entry<Long, Generation> last = timeline(world.id()).lastEntry();
            if (last != null && last.getValue().digest().equals(digest) && !attempts.containsKey(world.id())) {
                Optional<World> same = current(world.id());
                if (same.isPresent()) {
                    return same.get();
                }
            }
            Generation generation = next(world.id(), digest);
            World numbered = world.asGeneration(generation.number());
            store.saveText(generation, text);
            append(generation, numbered);
            events.info(
                    Events.HUB, "Generation " + generation.number() + " of the model " + world.id() + " is in force");
            return numbered;
        } finally {
            changing.unlock();
        }
    }

    /** Ends a world, for every message that is stored after this returns. False if it was not there. */
    public boolean end(WorldId id) throws IOException {
        changing.lock();
        try {
            if (changeAt(id, Long.MAX_VALUE).map(ModelChange::ended).orElse(true)) {
                return false;
            }
            append(next(id, ""), null);
            events.info(Events.HUB, "The model " + id + " has ended");
            return true;
        } finally {
            changing.unlock();
        }
    }

    /** The number of a change that failed is used again only for the same text. */
    private Generation next(WorldId id, String digest) {
        Attempt failed = attempts.get(id);
        Map.Entry<Long, Generation> last = timeline(id).lastEntry();
        long number = last == null ? 1 : last.getValue().number() + 1;
        if (failed != null) {
            number = Math.max(
                    number,
                    failed.generation().number() + (failed.generation().digest().equals(digest) ? 0 : 1));
        }
        return new Generation(
                id, number, digest, last == null || last.getValue().ended(), Micros.of(clock.instant()));
    }

    private void append(Generation generation, @Nullable World world) throws IOException {
        CompletableFuture<Boolean> placed = new CompletableFuture<>();
        littered |= attempts.put(generation.world(), new Attempt(generation, world, placed)) != null;
        journal.append(
                new StateChange(StateChange.Owner.MODEL, generation.write().toBytes()), new AppendListener() {
                    @Override
                    public void stored(long sequence) {
                        // It counts only once the router has come to it.
                    }

                    @Override
                    public void failed(IOException cause) {
                        placed.completeExceptionally(cause);
                    }
                });
        try {
            placed.get(PLACING_LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            throw new IOException(
                    "The journal cannot be written: "
                            + requireNonNull(e.getCause()).getMessage(),
                    e);
        } catch (TimeoutException e) {
            throw new IOException("The journal is held up, so the change may or may not come into force", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Stopped waiting for the journal");
        }
    }

    /** For the router, with each change in the journal. It gives some again after a start. */
    public void routed(long sequence, StateChange change) {
        if (change.owner() != StateChange.Owner.MODEL) {
            return;
        }
        Generation generation = Generation.read(new BinaryReader(change.body()));
        WorldId id = generation.world();
        Attempt attempt = attempts.get(id);
        Attempt own = attempt != null && attempt.generation().number() == generation.number() ? attempt : null;
        Map.Entry<Long, Generation> last = timeline(id).lastEntry();
        if (last == null || last.getValue().number() < generation.number()) {
            compiled.inForce(generation, own == null ? null : own.world());
            place(generation, sequence);
            try {
                listeners.forEach(listener -> listener.accept(generation.at(sequence)));
            } finally {
                // Not before: a start tells the listeners again only of a change whose place was not saved.
                unsaved.add(new ModelStore.Placed(generation, sequence));
            }
        }
        if (own != null) {
            attempts.remove(id, own);
            own.placed().complete(true);
        }
    }

    /** Makes the places of the changes that have been routed durable. */
    public void save() throws IOException {
        synchronized (saving) {
            List<ModelStore.Placed> places = List.copyOf(unsaved);
            if (!places.isEmpty()) {
                store.savePlaces(places);
                places.forEach(saved -> unsaved.remove());
            }
        }
    }

    /** Keeps the generations in force from this sequence on, even where the journal is let go, until the result is run. */
    public Runnable keepFrom(long sequence) {
        Object keeper = new Object();
        keptFrom.put(keeper, sequence);
        return () -> keptFrom.remove(keeper);
    }

    /**
     * Deletes the generations that were no longer in force at this sequence.
     *
     * @param through no reader is before it, and the places up to it are saved
     */
    public void release(long through) throws IOException {
        if (!changing.tryLock()) {
            return;
        }
        try {
            long oldest = keptFrom.values().stream().reduce(through, Math::min);
            for (NavigableMap<Long, Generation> timeline : timelines.values()) {
                Long needed = timeline.floorKey(oldest);
                while (needed != null && timeline.firstKey() < needed) {
                    compiled.forget(timeline.pollFirstEntry().getValue());
                    littered = true;
                }
            }
            if (littered) {
                // Attempts first: one that is routed meanwhile is in its timeline before it leaves them.
                List<Generation> kept = new ArrayList<>();
                attempts.values().forEach(attempt -> kept.add(attempt.generation()));
                timelines.values().forEach(timeline -> kept.addAll(timeline.values()));
                store.keepOnly(kept.stream());
                littered = false;
            }
        } finally {
            changing.unlock();
        }
    }
}
