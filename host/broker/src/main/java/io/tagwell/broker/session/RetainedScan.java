package io.tagwell.broker.session;

import io.tagwell.engine.config.HubSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Hands a session the retained messages of its new subscriptions, a few at a time, however many there are. */
final class RetainedScan {
    private static final int BATCH = 64;
    private static final int BATCH_BYTES = 64 << 10;
    private static final Comparator<Subscription> ORDER =
            Comparator.comparingLong(Subscription::retainedAt).thenComparing(Subscription::text);

    /** The subscriptions before this one are served, and this one up to the topic. */
    record Place(long sequence, String filter, String afterTopic) {}

    private final Context context;
    private final Retained retained;
    private final Runnable pump;
    private final TreeSet<Subscription> waiting = new TreeSet<>(ORDER);
    private final Deque<Publication> ready = new ArrayDeque<>(0);
    private String takenThrough = "";
    private String readThrough = "";
    private boolean loading;
    private int generation;

    RetainedScan(Context context, Retained retained, Runnable pump) {
        this.context = context;
        this.retained = retained;
        this.pump = pump;
    }

    /** @param before what the session had under that filter */
    void changed(@Nullable Subscription before, @Nullable Subscription now) {
        boolean wasFirst = before != null && isPending() && ORDER.compare(before, current()) == 0;
        boolean wasWaiting = before != null && waiting.remove(before);
        boolean sameScan = before != null && now != null && before.retainedAt() == now.retainedAt();
        if (now != null && now.retainedAt() > 0 && (wasWaiting || !sameScan)) {
            waiting.add(now);
        }
        if (wasFirst && !sameScan) {
            startAfter("");
        }
    }

    boolean isPending() {
        return !waiting.isEmpty();
    }

    Subscription current() {
        return waiting.first();
    }

    /** The next message for {@link #current}. Null if there is none, or none at hand while it is still pending. */
    @Nullable
    Publication peek() {
        while (ready.isEmpty() && isPending() && !loading) {
            List<Retained.Entry> entries = retained.matches(current().filter(), readThrough, BATCH);
            if (entries.isEmpty()) {
                waiting.pollFirst();
                startAfter("");
            } else if (entries.stream().allMatch(entry -> entry.cached() != null)) {
                entries.forEach(entry -> accept(entry, entry.cached()));
            } else {
                load(entries);
            }
        }
        return ready.peek();
    }

    void remove() {
        takenThrough = ready.remove().topic();
    }

    private void accept(Retained.Entry entry, @Nullable Publication message) {
        readThrough = entry.topic();
        if (message != null && message.hasExpired(context.clock)) {
            retained.forget(entry);
        } else if (message != null && message.sequence() <= current().retainedAt()) {
            // A later one reaches the subscriber from the journal, in its turn.
            ready.add(context.payloads.share(message));
        }
    }

    private void load(List<Retained.Entry> entries) {
        loading = true;
        int startedIn = generation;
        HubSettings.Broker settings = context.settings;
        context.errands.add(() -> () -> {
            List<@Nullable Publication> loaded = new ArrayList<>();
            for (long bytes = 0; loaded.size() < entries.size() && bytes < BATCH_BYTES; ) {
                Retained.Entry entry = entries.get(loaded.size());
                loaded.add(Retained.load(entry, context.storage, settings));
                bytes += entry.bytes();
            }
            return () -> {
                loading = false;
                for (int i = 0; i < loaded.size() && startedIn == generation; i++) {
                    accept(entries.get(i), loaded.get(i));
                }
                pump.run();
            };
        });
    }

    /** Lets go of what is read and not taken. */
    void pause() {
        startAfter(takenThrough);
    }

    private void startAfter(String topic) {
        generation++;
        ready.clear();
        takenThrough = topic;
        readThrough = topic;
    }

    Place place() {
        return isPending()
                ? new Place(current().retainedAt(), current().text(), takenThrough)
                : new Place(context.position + 1, "", "");
    }

    void restore(Place place, Collection<Subscription> subscriptions) {
        waiting.clear();
        for (Subscription each : subscriptions) {
            if (each.retainedAt() > place.sequence()
                    || (each.retainedAt() == place.sequence() && each.text().compareTo(place.filter()) >= 0)) {
                waiting.add(each);
            }
        }
        boolean same = isPending()
                && current().retainedAt() == place.sequence()
                && current().text().equals(place.filter());
        startAfter(same ? place.afterTopic() : "");
    }
}
