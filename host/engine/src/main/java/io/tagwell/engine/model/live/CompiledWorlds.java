package io.tagwell.engine.model.live;

import io.tagwell.engine.events.Events;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.compile.WorldCompiler;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Compiles stored generations on demand. It holds each world's newest and the few others that were last used; one that
 * a reader still holds is shared rather than compiled again.
 */
final class CompiledWorlds {
    private static final int MAX_OLD = 8;
    private static final long MAX_OLD_SIZE = 250_000;

    private final ModelStore store;
    private final Events events;
    private final Map<WorldId, World> newest = new ConcurrentHashMap<>();
    private final Map<Generation, WeakReference<World>> known = new ConcurrentHashMap<>();
    private final Set<Generation> lost = ConcurrentHashMap.newKeySet();
    /** Oldest first. Guarded by this. */
    private final Deque<World> old = new ArrayDeque<>();

    CompiledWorlds(ModelStore store, Events events) {
        this.store = store;
        this.events = events;
    }

    /** Never waits, so the router may call it. */
    void inForce(Generation generation, @Nullable World world) {
        if (world == null) {
            newest.remove(generation.world());
        } else {
            known.put(generation, new WeakReference<>(world));
            newest.put(generation.world(), world);
        }
    }

    /** Null if its text is damaged. */
    @Nullable
    World get(Generation generation, boolean isNewest) throws IOException {
        World held = held(generation);
        return held != null || lost.contains(generation) ? held : compile(generation, isNewest);
    }

    private @Nullable World held(Generation generation) {
        WeakReference<World> reference = known.get(generation);
        return reference == null ? null : reference.get();
    }

    private synchronized @Nullable World compile(Generation generation, boolean isNewest) throws IOException {
        World world = held(generation);
        if (world != null) {
            return world;
        }
        try {
            byte[] text = store.text(generation).orElseThrow(() -> ModelText.fault("", "its text is damaged"));
            world = WorldCompiler.compile(generation.world(), generation.number(), ModelText.parse(text));
        } catch (FaultyModelException e) {
            lost.add(generation);
            events.error(
                    Events.HUB,
                    "Generation " + generation.number() + " of the model " + generation.world()
                            + " cannot be used, so the next one stands in for it: " + e.getMessage());
            return null;
        }
        known.put(generation, new WeakReference<>(world));
        if (isNewest) {
            newest.merge(generation.world(), world, (a, b) -> a.generation() > b.generation() ? a : b);
        } else {
            old.add(world);
            while (old.size() > MAX_OLD || (old.size() > 1 && weight() > MAX_OLD_SIZE)) {
                old.remove();
            }
        }
        return world;
    }

    private long weight() {
        return old.stream().mapToLong(World::size).sum();
    }

    synchronized void forget(Generation generation) {
        known.remove(generation);
        lost.remove(generation);
        old.removeIf(world -> world.id().equals(generation.world()) && world.generation() == generation.number());
    }
}
