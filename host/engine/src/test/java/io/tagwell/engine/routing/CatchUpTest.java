package io.tagwell.engine.routing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Quality;
import io.tagwell.api.value.Value;
import io.tagwell.engine.records.DerivedSamples;
import io.tagwell.engine.records.Facet;
import io.tagwell.engine.records.JournalRecord;
import io.tagwell.engine.records.JournalRecords;
import io.tagwell.engine.records.Samples;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.store.disk.SimulatedDisk;
import io.tagwell.store.journal.AppendListener;
import io.tagwell.store.journal.Journal;
import io.tagwell.store.journal.JournalOptions;
import io.tagwell.store.journal.SegmentedJournal;
import io.tagwell.store.state.LogStateStore;
import io.tagwell.store.state.StateStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CatchUpTest {
    private static final int RECORDS = 1000;
    private static final int LINES = 10;

    private final SimulatedDisk disk = new SimulatedDisk(1);
    private final List<Runnable> scans = new ArrayList<>();
    private StateStore state;
    private SeriesDictionary dictionary;
    private Journal<JournalRecord> journal;
    private CatchUp catchUp;

    /** The record at sequence n is of the line n % 10. The last line's topic has no id. */
    @BeforeEach
    void fillJournal() throws IOException {
        state = LogStateStore.open(new SimulatedDisk(1), Path.of("/state"), report -> {});
        dictionary = SeriesDictionary.open(state, 1 << 20);
        JournalOptions options = JournalOptions.DEFAULT.withRecentBytes(0);
        journal = SegmentedJournal.open(disk, Path.of("/j"), new JournalRecords(), options, () -> {}, report -> {});
        for (int n = 1; n <= RECORDS; n++) {
            String topic = "line/" + n % LINES;
            Samples samples = new Samples(1);
            samples.add(1, n, Value.of(n), Quality.GOOD, Samples.Standing.CURRENT);
            int id = n % LINES == LINES - 1 ? 0 : dictionary.obtainTopic(topic).id();
            journal.append(new DerivedSamples(id, topic, n, samples, null), new AppendListener() {
                @Override
                public void stored(long sequence) {}

                @Override
                public void failed(IOException cause) {}
            });
        }
        await().until(() -> journal.tail() == RECORDS);
        catchUp = new CatchUp(journal, dictionary, journal::tail, new QueueBudget(1 << 30, List.of()), scans::add);
    }

    @AfterEach
    void close() throws IOException {
        journal.close();
        state.close();
    }

    @Test
    void feedsAtOnePlaceReadTheJournalOnceBetweenThem() {
        List<Refill> refills = IntStream.range(0, LINES)
                .mapToObj(line -> ask("line/" + line, Facet.SAMPLES, 0, Feed.ENDLESS))
                .toList();
        long before = disk.bytesRead();

        scans.forEach(Runnable::run);

        assertThat(disk.bytesRead() - before).isLessThan(2 * journal.bytesAfter(0));
        for (int line = 0; line < LINES; line++) {
            assertThat(sequences(refills.get(line))).isEqualTo(ofLine(line, 0, RECORDS));
        }
    }

    @Test
    void aScanTakesAlongThoseAheadOfItFromTheirOwnPlaces() {
        Refill first = ask("line/1", Facet.SAMPLES, 100, Feed.ENDLESS);
        Refill ahead = ask("line/1", Facet.SAMPLES, 501, Feed.ENDLESS);
        Refill wide = ask("#", Facet.SAMPLES, 990, Feed.ENDLESS);
        Refill behind = ask("line/1", Facet.SAMPLES, 50, Feed.ENDLESS);
        Refill ofOtherFacet = ask("line/1", Facet.UNDECODED, 100, Feed.ENDLESS);

        scans.remove(0).run();

        assertThat(sequences(first)).isEqualTo(ofLine(1, 100, RECORDS));
        assertThat(sequences(ahead)).isEqualTo(ofLine(1, 501, RECORDS));
        assertThat(sequences(wide)).hasSize(10).startsWith(991L).isSorted();
        assertThat(behind.found).isEmpty();

        scans.forEach(Runnable::run);

        assertThat(sequences(behind)).isEqualTo(ofLine(1, 50, RECORDS));
        assertThat(ofOtherFacet.found).isEmpty();
    }

    @Test
    void aFeedWithAnEndGetsNothingPastIt() {
        ask("line/1", Facet.SAMPLES, 0, Feed.ENDLESS);
        Refill ending = ask("line/2", Facet.SAMPLES, 10, 300);

        scans.forEach(Runnable::run);

        assertThat(sequences(ending)).isEqualTo(ofLine(2, 10, 300));
    }

    private Refill ask(String filter, Facet facet, long after, long until) {
        Interest interest = new Interest(TopicFilter.parse(filter), facet);
        // A feed needs its router only once it is polled, or holds far more than these.
        Feed feed = new Feed(null, new Matches(journal, dictionary, interest), interest, filter, after, RECORDS, until);
        Refill refill = new Refill(feed, after, 0);
        catchUp.ask(refill);
        return refill;
    }

    private static List<Long> sequences(Refill refill) {
        return refill.found.stream().map(Routed::sequence).toList();
    }

    private static List<Long> ofLine(int line, long after, long through) {
        return LongStream.rangeClosed(after + 1, through)
                .filter(n -> n % LINES == line)
                .boxed()
                .toList();
    }
}
