package io.tagwell.broker.session;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.broker.BrokerStorage;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages that one session, or one shared group, has yet to take. While its reader keeps up they are handed to it
 * from the tail. Otherwise it is only a cursor, which the tail no longer meets, and they are read back as they are asked for.
 *
 * <p>In order, it holds: {@link #fetched}, a gap that is only in the journal, and {@link #fresh}.
 */
final class Backlog {
    static final long NO_PIN = Long.MAX_VALUE;

    private static final long OPEN = Long.MAX_VALUE;
    private static final int QUEUE_BYTES = 4 << 20;
    private static final int READ_BYTES = 256 << 10;

    /** While all backlogs together hold more than this, none queues and each reads little at a time. */
    private static final long ALL_QUEUES_BYTES = 32 << 20;

    private static final int SMALL_READ_BYTES = 2 << 10;
    private static final int SMALL_QUEUE = 64;

    /** Whom the messages are for. */
    interface Reader {
        /** What it wants now, which is less while it is away. */
        List<TopicFilter> filters();

        /** There may be more to take. */
        void pump();

        /** The cursor is not what it was. */
        void moved();
    }

    /**
     * @param after everything up to this sequence is taken
     * @param behind false if no match follows it, up to where the cursor was saved
     */
    record Cursor(long after, boolean behind) {
        void write(BinaryWriter out) {
            out.varint(after).flag(behind);
        }

        static Cursor read(BinaryReader in) {
            return new Cursor(in.varint(), in.flag());
        }
    }

    private final Context context;
    private final Reader reader;

    private final Set<TopicFilter> indexed = new HashSet<>(0);
    private Deque<Publication> fetched = new ArrayDeque<>(0);
    private Deque<Publication> fresh = new ArrayDeque<>(0);
    private boolean grown;
    private long queuedBytes;
    private long gapAfter;
    private long gapThrough;

    /** The tail's messages up to this sequence are accounted for. */
    private long seen;

    private boolean present;
    private boolean fetching;
    private boolean farBehind;
    private boolean cutting;

    /** Rises whenever the cursor jumps, which voids a read in progress. */
    private int generation;

    Backlog(Context context, Reader reader) {
        this.context = context;
        this.reader = reader;
    }

    /** Takes a match from the tail. Overlapping filters may offer the same one again. */
    void offer(Publication message) {
        if (message.sequence() <= seen) {
            return;
        }
        seen = message.sequence();
        boolean idle = queuedBytes == 0 && !hasGap();
        if (present && (idle || hasRoom())) {
            enqueue(fresh, message);
            reader.pump();
            if (idle && queuedBytes > 0 && !hasRoom()) {
                restart(cursor());
            }
        } else if (hasGap()) {
            dropAll(fresh);
            openGap(gapAfter);
        } else {
            fetched.addAll(fresh);
            fresh.clear();
            openGap(message.sequence() - 1);
        }
        reader.moved();
    }

    private boolean hasRoom() {
        return queuedBytes < QUEUE_BYTES && context.queuedBytes < ALL_QUEUES_BYTES;
    }

    /** The next message, or null if none is at hand: then the reader is pumped when one is. */
    @Nullable
    Publication peek() {
        if (!fetched.isEmpty()) {
            return fetched.peek();
        }
        if (hasGap()) {
            fetch();
            return null;
        }
        return fresh.peek();
    }

    /** Takes what {@link #peek} has shown. */
    void remove() {
        account(-(fetched.isEmpty() ? fresh : fetched).remove().heapBytes());
        reader.moved();
    }

    private void fetch() {
        if (!fetching) {
            fetching = true;
            context.errands.add(this::prepareRead);
        }
    }

    private Errands.@Nullable Read prepareRead() {
        if (!present || !hasGap()) {
            fetching = false;
            return null;
        }
        if (gapThrough == OPEN && !farBehind) {
            // From here on the tail is queued, so that the reader can join it without a last race.
            seen = Math.max(gapAfter, context.position);
            gapThrough = seen;
            refilter();
        }
        int startedIn = generation;
        long after = gapAfter;
        long through = Math.min(gapThrough, context.position);
        int bytes = context.queuedBytes < ALL_QUEUES_BYTES / 2 ? READ_BYTES : SMALL_READ_BYTES;
        List<TopicFilter> filters = reader.filters();
        HubSettings.Broker settings = context.settings;
        return () -> {
            BrokerStorage.Slice slice = context.storage.read(after, through, new AnyOf(filters), bytes);
            List<Publication> messages = slice.messages().stream()
                    .map(entry -> Publication.of(entry.sequence(), (StoredMessage) entry.record(), settings))
                    .toList();
            return () -> {
                fetching = false;
                if (startedIn == generation) {
                    messages.forEach(message -> enqueue(fetched, context.payloads.share(message)));
                    gapAfter = Math.max(after, slice.through());
                    farBehind = gapAfter < through;
                    reader.moved();
                }
                reader.pump();
            };
        };
    }

    void setPresent(boolean now) {
        present = now;
        if (now) {
            refilter();
        } else {
            restart(cursor());
        }
    }

    Cursor cursor() {
        Publication first = fetched.isEmpty() && !hasGap() ? fresh.peek() : fetched.peek();
        if (first != null) {
            return new Cursor(first.sequence() - 1, true);
        }
        return hasGap() ? new Cursor(gapAfter, true) : new Cursor(Math.max(seen, context.position), false);
    }

    /** The journal must keep what follows this sequence. */
    long pin() {
        return queuedBytes > 0 || hasGap() ? cursor().after() : NO_PIN;
    }

    /** Forgets what is in memory, and goes on from the cursor. */
    void restart(Cursor cursor) {
        generation++;
        dropAll(fetched);
        dropAll(fresh);
        farBehind = false;
        seen = cursor.after();
        gapAfter = cursor.after();
        gapThrough = cursor.behind() ? OPEN : gapAfter;
        refilter();
    }

    /** Gives up what is waiting up to this sequence, once that has been counted. */
    void cut(long through, LongConsumer missed) {
        if (cutting || pin() >= through) {
            return;
        }
        cutting = true;
        context.errands.add(() -> {
            long after = pin();
            List<TopicFilter> filters = reader.filters();
            return () -> {
                long count = context.storage.count(after, through, new AnyOf(filters));
                return () -> {
                    cutting = false;
                    if (pin() < through) {
                        restart(new Cursor(through, true));
                        missed.accept(count);
                        reader.moved();
                        reader.pump();
                    }
                };
            };
        });
    }

    /** Follows the reader's filters in the tail, unless everything from here on is in the gap anyway. */
    void refilter() {
        indexed.forEach(filter -> context.listening.remove(filter, this));
        indexed.clear();
        if (gapThrough != OPEN) {
            reader.filters().forEach(this::listenTo);
        }
    }

    void listenTo(TopicFilter filter) {
        if (gapThrough != OPEN && indexed.add(filter)) {
            context.listening.add(filter, this);
        }
    }

    void stopListeningTo(TopicFilter filter) {
        if (indexed.remove(filter)) {
            context.listening.remove(filter, this);
        }
    }

    void close() {
        present = false;
        restart(new Cursor(context.position, true));
    }

    private boolean hasGap() {
        return gapThrough > gapAfter;
    }

    private void openGap(long after) {
        gapAfter = after;
        gapThrough = OPEN;
        refilter();
    }

    private void enqueue(Deque<Publication> queue, Publication message) {
        queue.add(message);
        grown |= queue.size() > SMALL_QUEUE;
        account(message.heapBytes());
    }

    private void dropAll(Deque<Publication> queue) {
        queue.forEach(message -> account(-message.heapBytes()));
        queue.clear();
    }

    private void account(int bytes) {
        queuedBytes += bytes;
        context.queuedBytes += bytes;
        if (grown && queuedBytes == 0) {
            // A deque never shrinks, and there may be 20,000 that have once been long.
            fetched = new ArrayDeque<>(0);
            fresh = new ArrayDeque<>(0);
            grown = false;
        }
    }
}
