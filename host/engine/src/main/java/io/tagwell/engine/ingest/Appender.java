package io.tagwell.engine.ingest;

import io.tagwell.engine.events.Events;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.store.journal.AppendListener;
import io.tagwell.store.journal.Journal;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Appends a message's records to the journal, and tells its outcome once all of them are settled. */
final class Appender {
    private final Journal<JournalRecord> journal;
    private final Admission admission;
    private final Events events;
    private final AtomicInteger pending = new AtomicInteger();

    Appender(Journal<JournalRecord> journal, Admission admission, Events events) {
        this.journal = journal;
        this.admission = admission;
        this.events = events;
    }

    /** @param refusal the reason to tell, or null if the message is taken */
    void append(Inlet inlet, List<JournalRecord> records, @Nullable String refusal, Outcome outcome) {
        pending.incrementAndGet();
        Settlement settlement = new Settlement(inlet, records.size(), refusal, outcome);
        for (JournalRecord record : records) {
            journal.append(record, settlement);
        }
    }

    boolean isIdle() {
        return pending.get() == 0;
    }

    /** Only the journal's thread calls it. */
    private final class Settlement implements AppendListener {
        private final Inlet inlet;
        private final @Nullable String refusal;
        private final Outcome outcome;
        private int unsettled;
        private @Nullable IOException failure;

        Settlement(Inlet inlet, int records, @Nullable String refusal, Outcome outcome) {
            this.inlet = inlet;
            this.unsettled = records;
            this.refusal = refusal;
            this.outcome = outcome;
        }

        @Override
        public void stored(long sequence) {
            settleOne();
        }

        @Override
        public void failed(IOException cause) {
            if (!admission.hasWriteFailure()) {
                admission.setWriteFailure(cause);
                events.error(
                        Events.HUB, "The journal cannot be written, so nothing is acknowledged: " + cause.getMessage());
            }
            inlet.fail(cause);
            failure = cause;
            settleOne();
        }

        private void settleOne() {
            if (--unsettled > 0) {
                return;
            }
            pending.decrementAndGet();
            if (failure != null) {
                outcome.failed(failure);
            } else if (refusal != null) {
                outcome.refused(refusal);
            } else {
                outcome.stored();
            }
        }
    }
}
