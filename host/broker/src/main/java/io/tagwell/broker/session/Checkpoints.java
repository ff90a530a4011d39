package io.tagwell.broker.session;

import io.tagwell.engine.config.HubSettings;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Saves what has changed, so that the journal before it may go and a start has little to apply. */
final class Checkpoints {
    private static final int COMMIT_BYTES = 8 << 20;

    private final Context context;
    private final Sessions sessions;
    private final Executor writer;

    /** What has been taken from the sessions and is not on disk. */
    private Map<String, byte @Nullable []> unsaved = new HashMap<>();

    private CompletableFuture<Boolean> last = CompletableFuture.completedFuture(true);
    private long savedThrough = -1;
    private long savedPin;

    Checkpoints(Context context, Sessions sessions, Executor writer) {
        this.context = context;
        this.sessions = sessions;
        this.writer = writer;
    }

    boolean isBusy() {
        return !last.isDone();
    }

    /** Tells, on the loop, whether the state of this moment or a later one has been saved. */
    CompletableFuture<Boolean> save() {
        if (isBusy()) {
            return last.thenComposeAsync(unused -> save(), context.loop);
        }
        long through = context.position;
        Sessions.Hold hold = sessions.hold();
        long pin = hold.after();
        sessions.takeChanged(unsaved);
        Map<String, Retained.@Nullable Entry> retained = sessions.retained.takeChanged();
        if (through == savedThrough && pin == savedPin && unsaved.isEmpty() && retained.isEmpty()) {
            return CompletableFuture.completedFuture(true);
        }
        Map<String, byte @Nullable []> values = unsaved;
        HubSettings.Broker settings = context.settings;
        last = CompletableFuture.supplyAsync(() -> write(retained, settings, values, through, hold), writer)
                .thenApplyAsync(
                        saved -> {
                            if (saved) {
                                unsaved = new HashMap<>();
                                savedThrough = through;
                                savedPin = pin;
                                retained.values().stream()
                                        .filter(Objects::nonNull)
                                        .forEach(sessions.retained::saved);
                            } else {
                                sessions.retained.notSaved(retained.keySet());
                            }
                            return saved;
                        },
                        context.loop);
        return last;
    }

    /** Retained messages go ahead, in commits of their own: applying their records again gives the same. */
    private boolean write(
            Map<String, Retained.@Nullable Entry> retained,
            HubSettings.Broker settings,
            Map<String, byte @Nullable []> values,
            long through,
            Sessions.Hold hold) {
        try {
            Map<String, byte @Nullable []> batch = new HashMap<>();
            long bytes = 0;
            for (Map.Entry<String, Retained.@Nullable Entry> each : retained.entrySet()) {
                Retained.Entry entry = each.getValue();
                Publication message = entry == null ? null : Retained.load(entry, context.storage, settings);
                batch.put(Retained.key(each.getKey()), message == null ? null : message.encode());
                bytes += message == null ? 0 : message.heapBytes();
                if (bytes >= COMMIT_BYTES) {
                    context.storage.save(batch);
                    batch.clear();
                    bytes = 0;
                }
            }
            batch.putAll(values);
            context.storage.checkpoint(batch, through, hold.after(), new AnyOf(hold.filters()));
            return true;
        } catch (IOException | RuntimeException e) {
            context.events.error(
                    Context.SUBJECT,
                    "Sessions cannot be checkpointed, and the journal keeps them meanwhile: " + e.getMessage());
            return false;
        }
    }
}
