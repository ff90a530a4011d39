package io.tagwell.engine.decoders;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.api.decoder.DeclaredWorld;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.live.ModelText;
import io.tagwell.engine.threads.Deadline;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Puts a decoder's world in force. Samples wait while a change is pending, so that they meet the world that they belong
 * to. Changes are gathered for longer the more a compile costs, so a storm of births makes few generations.
 */
final class WorldKeeper {
    private static final Duration GATHERING = Duration.ofMillis(50);
    private static final Duration SHORTEST_REST = Duration.ofMillis(250);
    private static final Duration LONGEST_REST = Duration.ofSeconds(3);
    private static final int REST_FACTOR = 3;

    private final HubServices hub;
    private final String format;
    private Deadline rest = Deadline.in(Duration.ZERO);
    private @Nullable Deadline due;

    WorldKeeper(HubServices hub, String format) {
        this.hub = hub;
        this.format = format;
    }

    void changed() {
        if (due == null) {
            due = rest.left().compareTo(GATHERING) > 0 ? rest : Deadline.in(GATHERING);
        }
    }

    /** When the pending change is to be compiled, or null if there is none. */
    @Nullable
    Deadline due() {
        return due;
    }

    /** A faulty world leaves the last good one in force, and holds up no samples. */
    void put(Optional<DeclaredWorld> declared) throws IOException {
        due = null;
        if (declared.isEmpty()) {
            return;
        }
        long start = System.nanoTime();
        try {
            hub.models()
                    .put(
                            new WorldId(WorldId.DEFAULT_BRANCH, declared.get().domain()),
                            ModelText.parse(declared.get().json().getBytes(UTF_8)));
        } catch (FaultyModelException | IllegalArgumentException e) {
            hub.events().error(format, "The model " + declared.get().domain() + " stays as it was: " + e.getMessage());
        }
        long restNanos = (System.nanoTime() - start) * REST_FACTOR;
        rest = Deadline.in(
                Duration.ofNanos(Math.min(LONGEST_REST.toNanos(), Math.max(SHORTEST_REST.toNanos(), restNanos))));
    }
}
