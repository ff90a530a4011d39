package io.tagwell.engine.routing;

import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.TopicRecord;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import io.tagwell.store.journal.JournalReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Finds and counts one interest's records in the journal itself, for readers that are behind the router. */
final class Matches {
    static final int READ_RECORDS = 4096;
    static final int READ_BYTES = 1 << 20;

    private final Journal<JournalRecord> journal;
    private final SeriesDictionary dictionary;
    private final Interest interest;

    Matches(Journal<JournalRecord> journal, SeriesDictionary dictionary, Interest interest) {
        this.journal = journal;
        this.dictionary = dictionary;
        this.interest = interest;
    }

    JournalReader<JournalRecord> readerAfter(long sequence) {
        return journal.reader(sequence, this::mayMatch);
    }

    boolean mayMatch(int key) {
        return isWanted(key) || isUnnamed(key);
    }

    /** The matches among the reader's next records. May be empty before the reader has reached {@code through}. */
    List<Routed> read(JournalReader<JournalRecord> reader, long through, int maxRecords) throws IOException {
        List<Routed> matches = new ArrayList<>();
        for (JournalEntry<JournalRecord> entry : reader.read(through, maxRecords, READ_BYTES)) {
            if (entry.record() instanceof TopicRecord record
                    && interest.filter().matches(record.topic())
                    && interest.test().wants(record.topic(), entry.sequence())) {
                matches.add(new Routed(entry.epoch(), entry.sequence(), entry.bytes(), record));
            }
        }
        return matches;
    }

    long count(long after, long through) throws IOException {
        long count = journal.count(after, through, this::isWanted);
        if (journal.count(after, through, this::isUnnamed) > 0) {
            try (JournalReader<JournalRecord> reader = journal.reader(after, this::isUnnamed)) {
                while (reader.position() < through) {
                    count += read(reader, through, READ_RECORDS).size();
                }
            }
        }
        return count;
    }

    private boolean isWanted(int key) {
        Topic topic = interest.facet().in(key) ? dictionary.topicById(Facet.topicIdOf(key)) : null;
        return topic != null
                && interest.filter().matches(topic.name())
                && interest.test().mayWant(topic.name());
    }

    /** Only the record itself can tell the topic that the dictionary had no room for. */
    private boolean isUnnamed(int key) {
        return interest.facet().in(key) && dictionary.topicById(Facet.topicIdOf(key)) == null;
    }
}
