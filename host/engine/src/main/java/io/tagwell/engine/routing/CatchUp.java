package io.tagwell.engine.routing;

import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.TopicRecord;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.series.Topic;
import io.tagwell.store.binary.BulkyWork;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalEntry;
import io.tagwell.store.journal.JournalReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * Reads the journal back for lagging feeds, in the order in which they ask. A scan takes along each waiting feed whose
 * place it passes, so destinations that come back from one outage read the backlog once between them. Thread-safe.
 */
final class CatchUp {
    private static final long MAX_SCAN_BYTES = 8 << 20;

    private final Journal<JournalRecord> journal;
    private final SeriesDictionary dictionary;
    private final LongSupplier routed;
    private final QueueBudget queues;
    private final Executor threads;
    private final Deque<Refill> waiting = new ArrayDeque<>();

    CatchUp(
            Journal<JournalRecord> journal,
            SeriesDictionary dictionary,
            LongSupplier routed,
            QueueBudget queues,
            Executor threads) {
        this.journal = journal;
        this.dictionary = dictionary;
        this.routed = routed;
        this.queues = queues;
        this.threads = threads;
    }

    void ask(Refill refill) {
        synchronized (waiting) {
            waiting.add(refill);
        }
        threads.execute(this::serveNext);
    }

    private void serveNext() {
        Refill first;
        synchronized (waiting) {
            first = waiting.poll();
        }
        if (first != null) {
            new Scan(first).run();
        }
    }

    private final class Scan {
        private final Refill first;
        private final Facet facet;
        private final List<Refill> served = new ArrayList<>();
        private final FilterIndex<Refill> byFilter = new FilterIndex<>();
        private long position;
        private long end = routed.getAsLong();
        private long bytesLeft = Math.min(MAX_SCAN_BYTES, queues.roomToReadAhead());

        Scan(Refill first) {
            this.first = first;
            facet = first.feed.interest().facet();
            position = first.after;
        }

        void run() {
            IOException failure = null;
            serve(first);
            try (var unused = BulkyWork.begin();
                    JournalReader<JournalRecord> reader = journal.reader(position, this::mayMatch)) {
                do {
                    long stop = takeAlong();
                    reader.read(stop, Matches.READ_RECORDS, Matches.READ_BYTES).forEach(this::shareOut);
                    position = reader.position();
                } while (position < end && bytesLeft > 0 && served.stream().noneMatch(Refill::hasEnough));
            } catch (IOException | RuntimeException | Error e) {
                failure = e instanceof IOException io ? io : new IOException(e.toString(), e);
            }
            // The first comes last, so that its queue is the one that stays if memory is short.
            for (int i = served.size() - 1; i >= 0; i--) {
                served.get(i).feed.refilled(served.get(i), position, failure);
            }
            queues.enforce();
            served.forEach(refill -> refill.feed.wake());
        }

        /** Takes the feeds that wait just here, and tells how far it may read before it passes another. */
        private long takeAlong() {
            long next = Long.MAX_VALUE;
            synchronized (waiting) {
                for (var each = waiting.iterator(); each.hasNext() && bytesLeft > 0; ) {
                    Refill other = each.next();
                    // Only a record's key tells its facets once it is thinned, and a read gives no keys.
                    if (other.feed.interest().facet() != facet || other.after < position) {
                        continue;
                    }
                    if (other.after == position) {
                        serve(other);
                        each.remove();
                    } else {
                        next = Math.min(next, other.after);
                    }
                }
            }
            return Math.min(next, end);
        }

        private void serve(Refill refill) {
            served.add(refill);
            byFilter.add(refill.feed.interest().filter(), refill);
            end = Math.min(end, refill.feed.until());
        }

        private boolean mayMatch(int key) {
            if (served.size() == 1 || !facet.in(key)) {
                return first.feed.matches().mayMatch(key);
            }
            Topic topic = dictionary.topicById(Facet.topicIdOf(key));
            if (topic == null) {
                return true;
            }
            for (Refill refill : byFilter.match(topic.name())) {
                if (refill.feed.interest().test().mayWant(topic.name())) {
                    return true;
                }
            }
            return false;
        }

        /** One filter is quicker to ask than an index. */
        private List<Refill> matching(String topic) {
            return served.size() == 1 && first.feed.interest().filter().matches(topic) ? served : byFilter.match(topic);
        }

        private void shareOut(JournalEntry<JournalRecord> entry) {
            if (entry.record() instanceof TopicRecord record) {
                Routed match = new Routed(entry.epoch(), entry.sequence(), entry.bytes(), record);
                for (Refill refill : matching(record.topic())) {
                    if (refill.feed.interest().test().wants(record.topic(), entry.sequence())) {
                        refill.add(match);
                        bytesLeft -= entry.bytes();
                    }
                }
            }
        }
    }
}
