package io.tagwell.engine.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.tagwell.api.Severity;
import io.tagwell.engine.catalog.Catalog;
import io.tagwell.engine.catalog.Schema;
import io.tagwell.engine.events.Events.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EventLogTest {
    private static final EventQuery ALL = EventQuery.newest(EventQuery.MAX_LIMIT);

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-06-01T08:00:00Z"));
    private final Clock clock = ((InstantSource) now::get).withZone(ZoneOffset.UTC);
    private Path folder;
    private EventLog log;

    @BeforeEach
    void open(@TempDir Path home) {
        folder = home.resolve("catalog");
        log = EventLog.open(folder, clock);
    }

    @AfterEach
    void close() {
        log.close();
    }

    private void reopen() {
        log.close();
        log = EventLog.open(folder, clock);
    }

    private void pass(int seconds) {
        now.updateAndGet(time -> time.plusSeconds(seconds));
    }

    private List<String> messages(EventQuery query) {
        return log.list(query).stream().map(Event::message).toList();
    }

    @Test
    void listsNewestFirstBySubjectKindAndPage() {
        log.info("a", "started");
        log.error("a'; --", "broke");
        log.add(Kind.AUDIT, Severity.INFO, "a", "edited");
        assertThat(messages(ALL)).containsExactly("edited", "broke", "started");
        assertThat(messages(new EventQuery("a", null, null, 9))).containsExactly("edited", "started");
        assertThat(messages(new EventQuery("a'; --", Kind.ERROR, null, 9))).containsExactly("broke");
        assertThat(messages(new EventQuery(null, null, log.list(ALL).get(0).id(), 1)))
                .containsExactly("broke");
    }

    @Test
    void eventsOutliveARestartAndKeepTheirOrderThoughTheClockGoesBack() {
        log.warn("a", "before");
        Event before = log.list(ALL).get(0);
        pass(-3600);
        reopen();
        log.info("a", "after");
        assertThat(messages(ALL)).containsExactly("after", "before");
        assertThat(log.list(ALL)).endsWith(before);
    }

    @Test
    void aFloodIsFoldedIntoOneEventEveryTenSeconds() {
        IntStream.rangeClosed(1, 500).forEach(i -> log.error("a", "Row " + i + " failed"));
        log.error("a", "Something else");
        log.error("b", "Row 1 failed");
        pass(9);
        assertThat(log.list(ALL)).hasSize(3);
        pass(1);
        assertThat(log.list(EventQuery.newest(1)))
                .extracting(Event::message, Event::occurrences)
                .containsExactly(tuple("Row 500 failed (the last of 499 such events)", 499L));
        log.error("a", "Row 501 failed");
        assertThat(log.list(ALL)).hasSize(4);
        reopen();
        assertThat(messages(ALL)).hasSize(5).startsWith("Row 501 failed");
    }

    @Test
    void floodsOfManySubjectsAndSortsAreBoundedAndAllCounted() {
        IntStream.range(0, 5000)
                .forEach(i -> log.warn("one", "Field " + Integer.toString(i, 36).replace('1', '_')));
        IntStream.range(0, 50_000).forEach(i -> log.warn("topic/" + i, "Wrong clock"));
        pass(10);
        List<Event> events = log.list(ALL);
        assertThat(events).hasSizeLessThan(Floods.MAX_SUBJECTS + 3 * Floods.MAX_SORTS);
        assertThat(events.stream().mapToLong(Event::occurrences).sum()).isEqualTo(55_000);
    }

    @Test
    void theTableIsBoundedAndNoKindPushesOutAnother() {
        log.add(Kind.AUDIT, Severity.INFO, "a", "edited");
        int total = EventTable.KEPT_PER_KIND + 4000;
        for (int i = 1; i <= total; i++) {
            log.info("a", Integer.toString(i));
            if (i % 4000 == 0) {
                assertThat(messages(EventQuery.newest(1))).containsExactly(Integer.toString(i));
            }
        }
        int kept = 0;
        for (List<Event> page = log.list(ALL);
                !page.isEmpty();
                page = log.list(
                        new EventQuery(null, null, page.get(page.size() - 1).id(), ALL.limit()))) {
            kept += page.size();
        }
        assertThat(kept).isBetween(EventTable.KEPT_PER_KIND, EventTable.KEPT_PER_KIND + EventTable.TRIM_EVERY);
        assertThat(messages(new EventQuery(null, Kind.AUDIT, null, 9))).containsExactly("edited");
    }

    @Test
    void longTextIsCutAndItsSubjectStillFound() {
        String topic = "t".repeat(60_000);
        log.info(topic, "m".repeat(1 << 20));
        assertThat(messages(new EventQuery(topic, null, null, 1))).containsExactly("m".repeat(2000) + "…");
    }

    @Test
    void whileTheCatalogCannotBeWrittenTheNewestWaitAndThenAreStored() throws IOException {
        folder = Files.createFile(folder.resolveSibling("blocked"));
        reopen();
        IntStream.range(0, UnwrittenEvents.MAX_PER_KIND + 7).forEach(i -> log.info("a", "n" + i));
        assertThat(messages(new EventQuery("a", null, null, 9000)))
                .hasSize(UnwrittenEvents.MAX_PER_KIND)
                .endsWith("n7");
        assertThat(messages(new EventQuery(Events.HUB, null, null, 9)))
                .singleElement()
                .asString()
                .contains("cannot be used");
        Files.delete(folder);
        await().until(() -> {
            pass(5);
            return messages(ALL).contains("Events are being stored again");
        });
        reopen();
        assertThat(messages(new EventQuery("a", null, null, 9000))).hasSize(UnwrittenEvents.MAX_PER_KIND);
        assertThat(messages(ALL)).anyMatch(message -> message.contains("up to 7 are in the log file only"));
    }

    @ParameterizedTest
    @ValueSource(ints = {10, 5000, 50_000})
    void aDamagedCatalogIsSetAside(int bytes) throws IOException {
        log.close();
        byte[] noise = new byte[bytes];
        new Random(bytes).nextBytes(noise);
        Files.write(folder.resolve("catalog.mv.db"), noise);
        reopen();
        log.info("a", "started");
        reopen();
        assertThat(messages(ALL)).hasSize(2).contains("started").anyMatch(message -> message.contains("was damaged"));
        assertThat(folder.resolve("catalog.damaged-" + clock.millis())).hasBinaryContent(noise);
    }

    @Test
    void aNewerCatalogIsLeftAsItIs() throws IOException {
        log.close();
        try (Catalog catalog = new Catalog(folder, Schema.EVENTS, clock, damage -> {})) {
            catalog.write(connection -> connection.createStatement().execute("INSERT INTO schema_version VALUES (99)"));
        }
        reopen();
        log.info("a", "started");
        assertThat(messages(ALL))
                .contains("started")
                .anyMatch(message -> message.contains("version 99, from a newer Tagwell"));
        assertThat(folder).isDirectoryNotContaining("glob:**damaged*");
    }
}
