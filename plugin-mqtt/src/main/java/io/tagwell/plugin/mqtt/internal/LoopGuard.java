package io.tagwell.plugin.mqtt.internal;

import io.tagwell.api.PluginState;
import io.tagwell.api.SetupException;
import io.tagwell.api.destination.Batch;
import io.tagwell.api.destination.Row;
import java.io.IOException;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One destination's place in the {@link Wiring}. */
final class LoopGuard implements AutoCloseable {
    /** Present while the last attempt to run was refused. Its one byte is the format's version. */
    private static final String REFUSED = "refused";

    private static final long SETTLE_MILLIS = 2000;
    private static final int MAX_CLEARED = 100_000;

    private final Wiring wiring;
    private final Outlet outlet;
    private final PluginState state;
    private final Set<String> cleared = new HashSet<>();
    private @Nullable Routes clearedUnder;

    LoopGuard(Wiring wiring, Outlet outlet, PluginState state) {
        this.wiring = wiring;
        this.outlet = outlet;
        this.state = state;
    }

    /**
     * A destination that was refused last time first gives the sources time to start. Otherwise each restart of the hub
     * could send its whole backlog round the loop once.
     */
    void join(Consumer<SetupException> stop) throws SetupException, IOException, InterruptedException {
        boolean refusedBefore = state.get(REFUSED).isPresent();
        try {
            if (refusedBefore) {
                wiring.verify(outlet);
                Thread.sleep(SETTLE_MILLIS);
            }
            wiring.join(this, outlet, stop);
        } catch (SetupException objection) {
            if (!refusedBefore) {
                state.put(REFUSED, new byte[] {1});
            }
            throw objection;
        }
        if (refusedBefore) {
            state.remove(REFUSED);
        }
    }

    /** Throws if a row of the batch would start a loop that the configuration alone did not show. */
    @SuppressWarnings("ReferenceEquality") // Each change of the wiring makes a new object.
    void verify(Batch batch) throws SetupException {
        Routes routes = wiring.routes();
        if (!routes.comesBackFrom(outlet.broker())) {
            return;
        }
        if (routes != clearedUnder || cleared.size() > MAX_CLEARED) {
            cleared.clear();
            clearedUnder = routes;
        }
        for (Row row : batch) {
            String topic = row.address(Keys.TOPIC);
            if (topic.equals(row.instance()) || !cleared.contains(topic)) {
                Optional<String> loop = routes.loopOfRow(outlet, row, topic);
                if (loop.isPresent()) {
                    throw new SetupException(loop.get());
                }
                cleared.add(topic);
            }
        }
    }

    @Override
    public void close() {
        wiring.leave(this);
    }
}
