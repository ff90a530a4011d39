package io.tagwell.engine.decoders;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.context.HubServices;
import io.tagwell.engine.records.Derivation;
import io.tagwell.engine.records.DerivedSamples;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.routing.Feed;
import io.tagwell.engine.routing.Interest;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.journal.JournalEntry;
import io.tagwell.store.journal.JournalReader;
import io.tagwell.store.state.Changes;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.Locale;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * How far a format is decoded, which is small and saved often, and what its decoder remembered at that point or an
 * earlier one. The journal keeps what follows the snapshot. One thread at a time, but for {@link #backlog}.
 */
final class DecoderCursor {
    static final String PREFIX = "decoder/";

    private static final String PROGRESS_PREFIX = "decoded/";
    private static final int VERSION = 1;
    private static final Interest UNDECODED = new Interest(TopicFilter.parse("#"), Facet.UNDECODED);

    private record Saved(String format, long sequence, byte[] snapshot) {
        static Saved read(StateStore store, String key) throws IOException {
            byte[] bytes = store.get(key).orElseThrow(() -> new IOException("The decoder's cursor is gone"));
            BinaryReader in = new BinaryReader(bytes).expectVersion(VERSION, "decoder cursor");
            return new Saved(in.text(), in.varint(), in.bytes());
        }

        void write(Changes changes) {
            BinaryWriter out =
                    new BinaryWriter().u8(VERSION).text(format).varint(sequence).bytes(snapshot);
            changes.put(key(PREFIX, format), out.toBytes());
        }
    }

    private final HubServices hub;
    private final String format;
    private final Feed feed;
    /** The messages that are decoded, and not yet in a snapshot. */
    private long sinceSnapshot;
    /** As saved. A replay does not move it back. */
    private long decoded;

    private DecoderCursor(HubServices hub, String format, long after) throws IOException {
        this.hub = hub;
        this.format = format;
        feed = hub.router().open("the decoder " + format, UNDECODED, after, Feed.ENDLESS);
    }

    static DecoderCursor load(HubServices hub, String key) throws IOException {
        Saved found = Saved.read(hub.state(), key);
        return new DecoderCursor(hub, found.format(), found.sequence());
    }

    static DecoderCursor create(HubServices hub, String format, boolean fromOldest) throws IOException {
        DecoderCursor cursor = hub.router().paused(now -> new DecoderCursor(hub, format, fromOldest ? 0 : now));
        try {
            cursor.save(cursor.feed.cursor(), 0, new byte[0]);
        } catch (IOException e) {
            cursor.feed.close();
            throw e;
        }
        return cursor;
    }

    /** Whether the format has ever had a cursor, a discarded one included. */
    static boolean hasExisted(StateStore store, String format) throws IOException {
        return store.get(key(PROGRESS_PREFIX, format)).isPresent();
    }

    /** The last sequence that a stored cursor names, which the journal must never give out again. */
    static long furthest(StateStore store) throws IOException {
        long furthest = 0;
        for (String key : store.keys(PROGRESS_PREFIX)) {
            furthest = Math.max(furthest, progress(store, key));
        }
        return furthest;
    }

    /** Moves a stored cursor on to this sequence, so that its decoder never sees the messages between. */
    static void passOver(StateStore store, String format, long sequence) throws IOException {
        if (store.get(key(PREFIX, format)).isEmpty()) {
            return;
        }
        Saved saved = Saved.read(store, key(PREFIX, format));
        if (saved.sequence() < sequence) {
            Changes changes = progressTo(format, sequence);
            new Saved(saved.format(), sequence, saved.snapshot()).write(changes);
            store.commit(changes);
        }
    }

    private static Changes progressTo(String format, long sequence) {
        return new Changes()
                .put(
                        key(PROGRESS_PREFIX, format),
                        new BinaryWriter().u8(VERSION).varint(sequence).toBytes());
    }

    private static long progress(StateStore store, String key) throws IOException {
        return store.get(key)
                .map(bytes -> new BinaryReader(bytes)
                        .expectVersion(VERSION, "decoder cursor")
                        .varint())
                .orElse(0L);
    }

    String format() {
        return format;
    }

    Feed feed() {
        return feed;
    }

    synchronized long backlog() {
        return Math.max(0, feed.backlog() - sinceSnapshot);
    }

    /** Goes back to the snapshot, and gives it. */
    byte[] rewind() throws IOException {
        synchronized (this) {
            feed.rewind();
            sinceSnapshot = 0;
        }
        return Saved.read(hub.state(), key(PREFIX)).snapshot();
    }

    /** The last samples of this format that reached the journal. They follow their message, so they are still there. */
    Derivation lastDerived() throws IOException {
        decoded = progress(hub.state(), key(PROGRESS_PREFIX));
        long tail = hub.journal().tail();
        Derivation last = new Derivation(format, decoded, Integer.MAX_VALUE);
        IntPredicate derivedKeys = key -> Facet.SAMPLES.in(key) && !Facet.PUBLISHED.in(key);
        try (JournalReader<JournalRecord> reader =
                hub.journal().reader(Math.max(last.sequence(), feed.cursor()), derivedKeys)) {
            while (reader.position() < tail) {
                for (JournalEntry<JournalRecord> entry : reader.read(tail, 4096, 1 << 20)) {
                    Derivation source = ((DerivedSamples) entry.record()).source();
                    last = source != null && source.format().equalsIgnoreCase(format) && source.isAfter(last)
                            ? source
                            : last;
                }
            }
        }
        return last;
    }

    /**
     * Everything up to this sequence, {@code count} messages more, is decoded and its samples are on disk.
     *
     * @param snapshot as of that sequence, or null to keep the earlier one
     */
    void save(long sequence, long count, byte @Nullable [] snapshot) throws IOException {
        Changes changes = progressTo(format, Math.max(decoded, sequence));
        if (snapshot != null) {
            new Saved(format, sequence, snapshot).write(changes);
        }
        hub.state().commit(changes);
        synchronized (this) {
            sinceSnapshot += count;
            if (snapshot != null) {
                feed.confirm(sequence, sinceSnapshot);
                feed.keepAfter(sequence);
                sinceSnapshot = 0;
            }
        }
    }

    /** Gives up the messages that wait. They stay stored only as long as the journal keeps them for others. */
    void delete() throws IOException {
        hub.state().commit(new Changes().delete(key(PREFIX)));
        feed.close();
    }

    private String key(String prefix) {
        return key(prefix, format);
    }

    private static String key(String prefix, String format) {
        return prefix + format.toLowerCase(Locale.ROOT);
    }
}
