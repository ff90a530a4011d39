package io.tagwell.engine.ingest;

import io.tagwell.api.mqtt.Message;
import io.tagwell.engine.records.Barrier;
import io.tagwell.engine.records.Derivation;
import io.tagwell.engine.records.Envelope;
import io.tagwell.engine.records.Origin;
import io.tagwell.engine.records.StateChange;
import io.tagwell.engine.records.StoredMessage;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One sender's way into the hub. Its messages are stored, and their outcomes told, in order. Once one has failed so do
 * all later ones, so what is stored is always an unbroken run: the sender gets a new inlet and sends the rest again.
 */
public final class Inlet {
    private static final Logger LOG = LoggerFactory.getLogger(Inlet.class);

    /** A message that is decoded, and has no place in the order yet. */
    public interface Decoded {
        /** Gives it its place, and never waits for the disk. */
        void accept(Outcome outcome);
    }

    private final Ingest ingest;
    private final Origin origin;
    private final boolean usesReserve;
    private volatile @Nullable IOException failure;

    Inlet(Ingest ingest, Origin origin, boolean usesReserve) {
        this.ingest = ingest;
        this.usesReserve = usesReserve;
        this.origin = origin;
    }

    /** Decodes on the caller's thread, and never waits for the disk. The caller bounds what it has pending. */
    public void accept(Message message, Outcome outcome) {
        accept(message, Envelope.NONE, outcome);
    }

    /** The same for a device's message, whose envelope is stored in the one record with it. */
    public void accept(Message message, Envelope envelope, Outcome outcome) {
        decode(message, envelope).accept(outcome);
    }

    /** The slow half of {@link #accept}, which stores nothing: for a sender that has it done on another thread. */
    public Decoded decode(Message message, Envelope envelope) {
        Decoded decoded;
        try {
            decoded = ingest.decode(this, message, envelope);
        } catch (RuntimeException | Error e) {
            return outcome -> failAt(e, outcome);
        }
        return outcome -> {
            try {
                decoded.accept(outcome);
            } catch (RuntimeException | Error e) {
                failAt(e, outcome);
            }
        };
    }

    /** The sender must hear an outcome, and no later message may be stored ahead of this one. */
    private void failAt(Throwable fault, Outcome outcome) {
        LOG.error("A message could not be taken", fault);
        IOException cause = new IOException("The hub failed: " + fault, fault);
        fail(cause);
        outcome.failed(cause);
    }

    /** As {@link #accept}, for a sender that may wait: a large message first waits until the heap has room for it. */
    public void acceptInTurn(Message message, Outcome outcome) {
        accept(message, ingest.largeMessages().enter(message.payload().length, outcome));
    }

    /** Gives a change its place in the order of messages. It may use the disk reserve, since it may let the journal go. */
    public void change(StateChange change, Outcome outcome) {
        ingest.mark(this, change, outcome);
    }

    /** Stores nothing, and tells the outcome once all that was appended before it is settled. */
    public void barrier(Outcome outcome) {
        ingest.mark(this, new Barrier(), outcome);
    }

    /** Puts a message that the sender itself will not take in the reject feed. */
    public void refuse(Message message, long payloadBytes, String reason, Outcome outcome) {
        ingest.refuse(this, message, payloadBytes, reason, outcome);
    }

    /**
     * Stores what a plugin decoded. It may use the disk reserve, since it lets the journal go.
     *
     * @param source the stored message that it comes from, with part 0; null for a timeout's samples
     * @param done the last part that is in the journal already
     */
    public void derive(DecodedSamples samples, @Nullable Derivation source, Derivation done, Outcome outcome) {
        ingest.derive(this, samples, source, done, outcome);
    }

    /** Puts a stored message that its decoder cannot read in the reject feed. It may use the disk reserve. */
    public void refuseStored(StoredMessage stored, String reason, Outcome outcome) {
        ingest.refuseStored(this, stored.origin(), stored.message(), reason, outcome);
    }

    /** The same for a message that its decoder had held back. */
    public void refuseHeld(Message message, String reason, Outcome outcome) {
        ingest.refuseStored(this, origin, message, reason, outcome);
    }

    /**
     * Tells decoders that messages of this origin may have been missed here. It may use the disk reserve.
     *
     * @param onFailure runs if that could not be stored, and must be quick
     */
    public void interrupt(Runnable onFailure) {
        interrupt(false, onFailure);
    }

    /** @param restart see {@link io.tagwell.engine.records.Interruption} */
    public void interrupt(boolean restart, Runnable onFailure) {
        ingest.interrupt(this, restart, new Outcome() {
            @Override
            public void stored() {}

            @Override
            public void refused(String reason) {}

            @Override
            public void failed(IOException cause) {
                onFailure.run();
            }
        });
    }

    /** Tells a format's decoder to forget a device, at this place among its messages. It may use the disk reserve. */
    public void retire(String format, String device, Outcome outcome) {
        ingest.retire(this, format, device, outcome);
    }

    boolean usesReserve() {
        return usesReserve;
    }

    Origin origin() {
        return origin;
    }

    @Nullable
    IOException failure() {
        return failure;
    }

    void fail(IOException cause) {
        if (failure == null) {
            failure = cause;
        }
    }
}
