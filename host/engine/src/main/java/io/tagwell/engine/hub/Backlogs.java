package io.tagwell.engine.hub;

import io.tagwell.engine.records.DerivedSamples;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.StateChange;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.routing.Need;
import io.tagwell.engine.routing.Router;
import io.tagwell.store.journal.Thinning;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the holders of the journal want of it, as they stood at one moment. One thread. */
final class Backlogs implements Thinning<JournalRecord> {
    private record Claim(long after, long through, Need need) {}

    private final List<Router.Pin> pins;
    private final Map<Integer, List<Claim>> claimsByKey = new HashMap<>();

    Backlogs(List<Router.Pin> pins) {
        this.pins = pins;
    }

    /** A change of state is small, and who will need it cannot be told from outside. */
    @Override
    public boolean wants(int key, long after, long through) {
        return Arrays.stream(StateChange.Owner.values()).anyMatch(owner -> owner.key() == key)
                || need(key, after, through) != Need.NOTHING;
    }

    /** A message without its payload is another type of record, so that nobody can take it for an empty message. */
    @Override
    public JournalRecord reduce(int key, long sequence, JournalRecord record) {
        return record instanceof StoredMessage stored && need(key, sequence - 1, sequence) == Need.SAMPLES
                ? new DerivedSamples(stored.topicId(), stored.topic(), stored.arrivalMicros(), stored.samples(), null)
                : record;
    }

    /**
     * Derived samples outlive the message that they came from. Should their reader turn to forwarding bytes, it must
     * find them in that message's stead; but one that forwards bytes already has the message, and must not.
     */
    @Override
    public int newKey(int key, long sequence) {
        int forwarded = Facet.FORWARDED.addedTo(key);
        return Facet.SAMPLES.in(key) && need(forwarded, sequence - 1, sequence) == Need.SAMPLES ? forwarded : key;
    }

    private Need need(int key, long after, long through) {
        Need most = Need.NOTHING;
        for (Claim claim : claimsByKey.computeIfAbsent(key, this::claimsOn)) {
            if (claim.after < through && claim.through > after && claim.need.compareTo(most) > 0) {
                most = claim.need;
            }
        }
        return most;
    }

    private List<Claim> claimsOn(int key) {
        return pins.stream()
                .map(pin -> new Claim(pin.after(), pin.through(), pin.needs().apply(key)))
                .filter(claim -> claim.need != Need.NOTHING)
                .toList();
    }
}
