package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.destination.Mode;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.engine.routing.TopicTest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Follows the model for one journal lane, on the router's thread, however far behind the lane is. It widens the lane's
 * feed before the next message is routed, and notes the values of the topics that a change brings in.
 *
 * <p>While the model lacks what the subscription names, any topic may turn out to be meant, so it wants them all.
 */
final class ModelWatch implements TopicTest {
    private static final long OPEN = Long.MAX_VALUE;

    private record Stretch(long after, long through) {}

    private final Surroundings around;
    private final Scopes scopes;
    private final @Nullable WorldId world;
    private final @Nullable Seeds seeds;
    private final Runnable wake;
    /** Each is wanted after this sequence. They stay until the lane is opened again. */
    private final Map<String, Long> topics = new ConcurrentHashMap<>();

    private final Map<TopicFilter, Long> filters = new ConcurrentHashMap<>();
    private final List<Stretch> wantingAll = new CopyOnWriteArrayList<>();
    private volatile Scope latest;

    private ModelWatch(Surroundings around, Scopes scopes, @Nullable Seeds seeds, Runnable wake, Scope first) {
        this.around = around;
        this.scopes = scopes;
        this.seeds = seeds;
        this.wake = wake;
        world = scopes.world();
        latest = first;
    }

    /** @param seeds null for a lane that keeps no last values */
    static ModelWatch open(Surroundings around, Scopes scopes, long after, @Nullable Seeds seeds, Runnable wake)
            throws IOException {
        return around.hub().router().paused(now -> {
            ModelWatch watch = new ModelWatch(around, scopes, seeds, wake, scopes.at(after));
            watch.widen(0);
            for (ModelChange next = watch.changeAfter(after); next != null; next = watch.changeAfter(next.sequence())) {
                watch.latest = scopes.at(next.sequence());
                watch.widen(0);
            }
            watch.followFault(0);
            around.watches().add(watch);
            return watch;
        });
    }

    @Nullable
    ModelChange changeAfter(long sequence) {
        return world == null
                ? null
                : around.hub().models().changeAfter(world, sequence).orElse(null);
    }

    Scope latest() {
        return latest;
    }

    void changed(ModelChange change) {
        if (!change.world().equals(world)) {
            return;
        }
        Scope before = latest;
        try {
            latest = scopes.at(change.sequence());
        } catch (IOException e) {
            latest = scopes.unknown("The model cannot be read: " + e.getMessage());
        }
        widen(change.sequence());
        followFault(change.sequence());
        try {
            if (seeds != null) {
                seeds.save(change.sequence(), Seeds.of(around.hub().dictionary(), before, latest, change.sequence()));
            }
        } catch (IOException e) {
            scopes.warnings().accept(Seeds.NOT_SAVED + e.getMessage());
        }
        around.hub().router().rematch();
        wake.run();
    }

    private void widen(long sequence) {
        latest.listedTopics().forEach(topic -> topics.putIfAbsent(topic, sequence));
        latest.filters().forEach(filter -> filters.putIfAbsent(filter, sequence));
    }

    private void followFault(long sequence) {
        boolean needed = latest.fault() != null && scopes.selection().mode() != Mode.TYPE_DESCRIPTION;
        if (needed && !wantsAllNow()) {
            wantingAll.add(new Stretch(sequence, OPEN));
        } else if (!needed && wantsAllNow()) {
            int last = wantingAll.size() - 1;
            wantingAll.set(last, new Stretch(wantingAll.get(last).after(), sequence));
        }
    }

    private boolean wantsAllNow() {
        return !wantingAll.isEmpty() && wantingAll.get(wantingAll.size() - 1).through() == OPEN;
    }

    /** An instance can also come to be by a message on its topic, which is no change of the model. */
    void review() throws IOException {
        if (wantsAllNow() && latest.fault() == null) {
            var unused = around.hub().router().paused(now -> {
                followFault(now);
                around.hub().router().rematch();
                return now;
            });
        }
    }

    @Override
    public boolean wants(String topic, long sequence) {
        if (topics.getOrDefault(topic, OPEN) < sequence) {
            return true;
        }
        for (Map.Entry<TopicFilter, Long> filter : filters.entrySet()) {
            if (filter.getValue() < sequence && filter.getKey().matches(topic)) {
                return true;
            }
        }
        return wantingAll.stream().anyMatch(stretch -> stretch.after() < sequence && sequence <= stretch.through());
    }

    @Override
    public boolean mayWant(String topic) {
        return !wantingAll.isEmpty() || wants(topic, OPEN);
    }

    void close() {
        around.watches().remove(this);
    }
}
