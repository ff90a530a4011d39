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

/** How far a format is decoded, saved together with what its decoder remembered at that point. One thread at a time. */
final class DecoderCursor {
    static final String PREFIX = "decoder/";
    private static final int VERSION = 1;
    private static final Interest UNDECODED = new Interest(TopicFilter.parse("#"), Facet.UNDECODED);

    private record Saved(String format, long sequence, byte[] snapshot) {
        static Saved read(StateStore store, String key) throws IOException {
            byte[] bytes = store.get(key).orElseThrow(() -> new IOException("The decoder's cursor is gone"));
            BinaryReader in = new BinaryReader(bytes).expectVersion(VERSION, "decoder cursor");
            return new Saved(in.text(), in.varint(), in.bytes());
        }
    }

    private final HubServices hub;
    private final String format;
    private final Feed feed;
    private long saved;

    private DecoderCursor(HubServices hub, String format, long after) throws IOException {
        this.hub = hub;
        this.format = format;
        feed = hub.router().open("the decoder " + format, UNDECODED, after, Feed.ENDLESS);
        feed.needsOnlyMatchesAnd(DecoderCursor::isDerived);
        saved = after;
    }

    static DecoderCursor load(HubServices hub, String key) throws IOException {
        Saved found = Saved.read(hub.state(), key);
        return new DecoderCursor(hub, found.format(), found.sequence());
    }

    static DecoderCursor create(HubServices hub, String format) throws IOException {
        DecoderCursor cursor = hub.router().paused(now -> new DecoderCursor(hub, format, now));
        try {
            cursor.write(cursor.saved, new byte[0]);
        } catch (IOException e) {
            cursor.feed.close();
            throw e;
        }
        return cursor;
    }

    String format() {
        return format;
    }

    Feed feed() {
        return feed;
    }

    /** Goes back to the saved point, and gives the snapshot that belongs to it. */
    byte[] rewind() throws IOException {
        feed.rewind();
        return Saved.read(hub.state(), key()).snapshot();
    }

    /** The last samples of this format that reached the journal. They follow their message, so they are still there. */
    Derivation lastDerived() throws IOException {
        Derivation last = new Derivation(format, 0, 0);
        long tail = hub.journal().tail();
        try (JournalReader<JournalRecord> reader = hub.journal().reader(feed.cursor(), DecoderCursor::isDerived)) {
            while (reader.position() < tail) {
                for (JournalEntry<JournalRecord> entry : reader.read(tail, 4096, 1 << 20)) {
                    Derivation source = ((DerivedSamples) entry.record()).source();
                    last = source != null && source.format().equalsIgnoreCase(format) ? source : last;
                }
            }
        }
        return last;
    }

    /** Everything up to this sequence, {@code count} messages more, is decoded and its samples are on disk. */
    void save(long sequence, long count, byte[] snapshot) throws IOException {
        write(sequence, snapshot);
        saved = sequence;
        feed.confirm(sequence, count);
        feed.keepAfter(sequence);
    }

    private void write(long sequence, byte[] snapshot) throws IOException {
        byte[] record = new BinaryWriter()
                .u8(VERSION)
                .text(format)
                .varint(sequence)
                .bytes(snapshot)
                .toBytes();
        hub.state().commit(new Changes().put(key(), record));
    }

    /** Gives up the messages that wait. They stay stored only as long as the journal keeps them for others. */
    void delete() throws IOException {
        hub.state().commit(new Changes().delete(key()));
        feed.close();
    }

    private static boolean isDerived(int key) {
        return Facet.SAMPLES.in(key) && !Facet.PUBLISHED.in(key);
    }

    private String key() {
        return PREFIX + format.toLowerCase(Locale.ROOT);
    }
}
