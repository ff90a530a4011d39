package io.tagwell.broker.session;

import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import org.jspecify.annotations.Nullable;

/** A message on its way to one subscriber. */
final class Flight {
    /** The largest prime that is a packet id, so that no regular stride of sequences keeps meeting the same few. */
    private static final int PACKET_IDS = 65_521;

    /** @param retainedTopic the topic, if it comes from the retained messages and not from the journal; else empty */
    record Saved(long sequence, Subscriptions.Terms terms, String retainedTopic, boolean released) {
        void write(BinaryWriter out) {
            terms.write(out.varint(sequence));
            out.text(retainedTopic).flag(released);
        }

        static Saved read(BinaryReader in) {
            return new Saved(in.varint(), Subscriptions.Terms.read(in), in.text(), in.flag());
        }
    }

    final long sequence;
    final Subscriptions.Terms terms;
    final String retainedTopic;

    /** The group that takes it back if the member leaves. */
    final @Nullable SharedGroup group;

    /** Held only while it waits to be sent. */
    @Nullable
    Publication message;

    /** Whether the client may have seen it before. */
    boolean duplicate;

    /** Whether the client has its PUBLISH, so that only PUBREL and PUBCOMP are left. */
    boolean released;

    /** Whether it counts against this connection's Receive Maximum. */
    boolean sent;

    /** Its next packet leaves once this version of the session's progress is synced. */
    long neededVersion;

    Flight(Publication message, Subscriptions.Terms terms, boolean fromRetained, @Nullable SharedGroup group) {
        this.sequence = message.sequence();
        this.terms = terms;
        this.retainedTopic = fromRetained ? message.topic() : "";
        this.group = group;
        this.message = message;
    }

    Flight(Saved saved) {
        sequence = saved.sequence();
        terms = saved.terms();
        retainedTopic = saved.retainedTopic();
        group = null;
        released = saved.released();
    }

    /** The id follows from the sequence, so a message is sent again under its own without that having been written down. */
    static int packetIdOf(long sequence) {
        return (int) (sequence % PACKET_IDS) + 1;
    }

    int packetId() {
        return packetIdOf(sequence);
    }

    Saved saved() {
        return new Saved(sequence, terms, retainedTopic, released);
    }
}
