package io.tagwell.engine.delivery.lanes;

import static java.util.Objects.requireNonNull;

import io.tagwell.engine.delivery.rows.Scopes;
import io.tagwell.engine.delivery.store.LaneRecord;
import io.tagwell.engine.delivery.store.SubscriptionRecord;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.model.live.ModelChange;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Saves the {@link Seeds} that a crash has kept from the disk. It must hear of the model's changes while the router
 * replays the journal, before any lane is open: only then are the current values those of the change's moment.
 */
public final class SeedRecovery implements Consumer<ModelChange> {
    private final StateStore state;
    private final Models models;
    private final SeriesDictionary dictionary;
    private final Events events;
    private final List<SubscriptionRecord> records;

    public SeedRecovery(StateStore state, Models models, SeriesDictionary dictionary, Events events)
            throws IOException {
        this.state = state;
        this.models = models;
        this.dictionary = dictionary;
        this.events = events;
        records = SubscriptionRecord.loadAll(state);
    }

    @Override
    public void accept(ModelChange change) {
        long sequence = change.sequence();
        for (SubscriptionRecord record : records) {
            LaneRecord live = record.lanes().get(0);
            Scopes scopes = new Scopes(models, dictionary, requireNonNull(live.selection()), warning -> {});
            Seeds seeds = new Seeds(state, record.uid());
            try {
                // Once they are saved the router goes on, and a checkpoint may have later values.
                if (change.world().equals(scopes.world())
                        && live.done().wholeSequence() < sequence
                        && seeds.at(sequence).isEmpty()) {
                    seeds.save(sequence, Seeds.of(dictionary, scopes.at(sequence - 1), scopes.at(sequence), sequence));
                }
            } catch (IOException e) {
                events.warn(
                        record.destinationId(),
                        "In the subscription " + record.name() + ": " + Seeds.NOT_SAVED + e.getMessage());
            }
        }
    }
}
