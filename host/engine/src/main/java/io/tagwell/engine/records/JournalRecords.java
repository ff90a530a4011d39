package io.tagwell.engine.records;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.store.binary.BinaryReader;
import io.tagwell.store.binary.BinaryWriter;
import io.tagwell.store.journal.RecordCodec;
import java.util.List;

/** The stored form of the journal's records. A kind's layout never changes: a new layout is a new kind. */
public final class JournalRecords implements RecordCodec<JournalRecord> {
    private static final int MESSAGE = 1;
    private static final int DERIVED = 2;
    private static final int REFUSAL = 3;
    private static final int BARRIER = 4;
    private static final int STATE_CHANGE = 5;
    private static final int ENVELOPED_MESSAGE = 6;
    private static final int INTERRUPTION = 7;
    private static final int RETIREMENT = 8;
    private static final int RESTART = 9;
    private static final byte[] NO_PAYLOAD = {};
    private static final List<Origin.Kind> ORIGINS = List.of(Origin.Kind.values());
    private static final List<StateChange.Owner> OWNERS = List.of(StateChange.Owner.values());
    private static final List<Qos> QOS_LEVELS = List.of(Qos.values());

    @Override
    public int key(JournalRecord record) {
        if (record instanceof StateChange change) {
            return change.owner().key();
        }
        return record instanceof TopicRecord routed ? Facet.key(routed.topicId(), routed.facets()) : 0;
    }

    @Override
    public void encode(JournalRecord record, BinaryWriter out) {
        write(record, out, false);
    }

    @Override
    public void pack(JournalRecord record, BinaryWriter out) {
        write(record, out, true);
    }

    private static void write(JournalRecord record, BinaryWriter out, boolean packed) {
        if (record instanceof StoredMessage stored) {
            Message message = stored.message();
            if (stored.envelope().isEmpty()) {
                out.u8(MESSAGE);
            } else {
                stored.envelope().write(out.u8(ENVELOPED_MESSAGE));
            }
            out.varint(stored.topicId()).text(message.topic()).int64(stored.arrivalMicros());
            writeOrigin(stored.origin(), out);
            out.u8(message.qos().level())
                    .flag(message.retained())
                    .text(stored.decoder())
                    .bytes(message.payload());
            stored.samples().write(out, stored.arrivalMicros(), packed ? new PackedNumbers(message.payload()) : null);
        } else if (record instanceof DerivedSamples derived) {
            Derivation source = derived.source();
            out.u8(DERIVED).varint(derived.topicId()).text(derived.topic()).int64(derived.arrivalMicros());
            out.flag(source != null);
            if (source != null) {
                out.text(source.format()).varint(source.sequence()).varint(source.part());
            }
            derived.samples().write(out, derived.arrivalMicros(), packed ? new PackedNumbers(NO_PAYLOAD) : null);
        } else if (record instanceof Interruption gap) {
            writeOrigin(gap.origin(), out.u8(gap.restart() ? RESTART : INTERRUPTION));
            out.int64(gap.arrivalMicros());
        } else if (record instanceof Retirement retired) {
            out.u8(RETIREMENT).text(retired.format()).text(retired.device()).int64(retired.arrivalMicros());
        } else if (record instanceof Refusal refusal) {
            out.u8(REFUSAL).text(refusal.topic());
            writeOrigin(refusal.origin(), out);
            out.int64(refusal.arrivalMicros())
                    .text(refusal.reason())
                    .bytes(refusal.payload())
                    .varint(refusal.payloadBytes());
        } else if (record instanceof StateChange change) {
            out.u8(STATE_CHANGE).u8(change.owner().ordinal()).bytes(change.body());
        } else {
            out.u8(BARRIER);
        }
    }

    @Override
    public JournalRecord decode(BinaryReader in) {
        int kind = in.u8();
        return switch (kind) {
            case MESSAGE -> readMessage(Envelope.NONE, in);
            case ENVELOPED_MESSAGE -> readMessage(Envelope.read(in), in);
            case DERIVED -> readDerived(in);
            case REFUSAL -> new Refusal(in.text(), readOrigin(in), in.int64(), in.text(), in.bytes(), in.varint());
            case STATE_CHANGE -> new StateChange(in.oneOf(OWNERS), in.bytes());
            case INTERRUPTION, RESTART -> new Interruption(readOrigin(in), in.int64(), kind == RESTART);
            case RETIREMENT -> new Retirement(in.text(), in.text(), in.int64());
            case BARRIER -> new Barrier();
            default ->
                throw new IllegalStateException("The journal has a record of kind " + kind + ", from a later Tagwell");
        };
    }

    private static StoredMessage readMessage(Envelope envelope, BinaryReader in) {
        int topicId = in.smallVarint();
        String topic = in.text();
        long arrival = in.int64();
        Origin origin = readOrigin(in);
        Qos qos = in.oneOf(QOS_LEVELS);
        boolean retained = in.flag();
        String decoder = in.text();
        Message message = new Message(topic, in.bytes(), qos, retained);
        return new StoredMessage(
                topicId,
                message,
                origin,
                arrival,
                decoder,
                Samples.read(in, arrival, new PackedNumbers(message.payload())),
                envelope);
    }

    private static DerivedSamples readDerived(BinaryReader in) {
        int topicId = in.smallVarint();
        String topic = in.text();
        long arrival = in.int64();
        Derivation source = in.flag() ? new Derivation(in.text(), in.varint(), in.smallVarint()) : null;
        return new DerivedSamples(
                topicId, topic, arrival, Samples.read(in, arrival, new PackedNumbers(NO_PAYLOAD)), source);
    }

    private static void writeOrigin(Origin origin, BinaryWriter out) {
        out.u8(origin.kind().ordinal()).text(origin.id());
    }

    private static Origin readOrigin(BinaryReader in) {
        return new Origin(in.oneOf(ORIGINS), in.text());
    }
}
