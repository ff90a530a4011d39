package io.tagwell.engine.context;

import io.tagwell.engine.broker.RunningBroker;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.ingest.Ingest;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.routing.Router;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.state.StateStore;
import java.nio.file.Path;
import java.time.Clock;

/** The parts of a running hub that sources, destinations and decoders are built on. */
public record HubServices(
        String hubId,
        Path home,
        Journal<JournalRecord> journal,
        StateStore state,
        SeriesDictionary dictionary,
        Router router,
        Models models,
        Ingest ingest,
        RunningBroker broker,
        PluginWills wills,
        Events events,
        Clock clock) {}
