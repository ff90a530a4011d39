package io.tagwell.engine.routing;

import io.tagwell.engine.records.Fingerprint;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import io.tagwell.store.journal.JournalReader;
import java.io.IOException;
import java.util.Objects;
import java.util.Optional;

/** Reads a topic's latest message back from the journal, so that no payload is kept in memory for it. */
final class LatestMessages {
    private LatestMessages() {}

    static Optional<StoredMessage> find(Journal<JournalRecord> journal, Topic topic) throws IOException {
        if (topic.lastMessage() > 0) {
            return read(journal, topic.lastMessage());
        }
        // None has come since the start. The one that brought the current values is the latest, if its payload is.
        long newest = topic.series().stream()
                .map(Series::currentInMemory)
                .filter(Objects::nonNull)
                .mapToLong(CurrentValue::sequence)
                .max()
                .orElse(0);
        return newest == 0
                ? Optional.empty()
                : read(journal, newest)
                        .filter(stored -> stored.topicId() == topic.id()
                                && Fingerprint.of(stored.message().payload()) == topic.fingerprint());
    }

    private static Optional<StoredMessage> read(Journal<JournalRecord> journal, long sequence) throws IOException {
        try (JournalReader<JournalRecord> reader = journal.reader(sequence - 1, key -> true)) {
            return reader.read(sequence, 1, 1).stream()
                    .map(JournalEntry::record)
                    .filter(StoredMessage.class::isInstance)
                    .map(StoredMessage.class::cast)
                    .findFirst();
        }
    }
}
