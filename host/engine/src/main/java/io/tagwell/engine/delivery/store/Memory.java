package io.tagwell.engine.delivery.store;

import io.tagwell.engine.context.HubServices;
import io.tagwell.store.state.Changes;
import java.io.IOException;

/** What a subscription's rows leave behind, besides its cursors. It is saved in the same commits as they are. */
public record Memory(LastValues lastValues, Holds holds, Claims claims, DeadLetters deadLetters) {
    public static Memory open(HubServices hub, SubscriptionRecord record, Claims.Users users) throws IOException {
        return new Memory(
                new LastValues(hub.state(), record.uid()),
                new Holds(hub.state(), record.uid()),
                new Claims(hub.state(), record.destinationId(), record.uid(), users),
                new DeadLetters(hub, record.uid(), record.name()));
    }

    /** Forgets what rows that are not confirmed have changed. */
    public void rewind() {
        lastValues.rewind();
        holds.rewind();
        claims.forgetUse();
    }

    public void writeUnsaved(Changes changes) {
        lastValues.writeUnsaved(changes);
        holds.writeUnsaved(changes);
        claims.writeUnsaved(changes);
    }

    public void saved() {
        lastValues.saved();
        holds.saved();
        claims.saved();
    }

    /** The claims stay, for another subscription of the destination to clear. */
    public void deleteAll(Changes changes) {
        lastValues.deleteAll(changes);
        holds.deleteAll(changes);
        deadLetters.deleteAll(changes);
    }
}
