package io.tagwell.engine.events;

import io.tagwell.api.Severity;
import io.tagwell.engine.catalog.Catalog;
import io.tagwell.engine.catalog.Schema;
import io.tagwell.engine.threads.Threads;
import io.tagwell.store.disk.OpenFiles;
import io.tagwell.store.disk.Snapshot;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Logs events and keeps them in the catalog. Only its own thread touches the database. While that cannot be written,
 * the newest events wait in memory, where they can still be listed.
 */
public final class EventLog implements Events, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventLog.class);
    private static final int MAX_SUBJECT_CHARS = 500;
    private static final int MAX_MESSAGE_CHARS = 2000;
    private static final long WRITE_EVERY_MILLIS = 500;
    private static final Duration RETRY_AFTER = Duration.ofSeconds(5);
    private static final Duration LIST_PATIENCE = Duration.ofSeconds(30);
    private static final Duration CLOSE_PATIENCE = Duration.ofSeconds(5);

    /** Text from outside must not forge a line of the log, or steer a terminal. */
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private final Clock clock;
    private final Catalog catalog;
    private final EventTable table;
    private final Floods floods = new Floods();
    private final UnwrittenEvents unwritten = new UnwrittenEvents();
    private final ScheduledExecutorService writer =
            Executors.newSingleThreadScheduledExecutor(Threads.named("event-log"));

    // These two belong to the writer's thread.
    private boolean numbered;
    private @Nullable Instant failedAt;

    private EventLog(Path catalogFolder, Clock clock) {
        this.clock = clock;
        this.catalog = new Catalog(catalogFolder, Schema.EVENTS, clock, damage -> error(HUB, damage));
        this.table = new EventTable(catalog);
    }

    /** Returns at once, and never fails: trouble with the catalog becomes an event. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its own failures, and ends with the executor.
    public static EventLog open(Path catalogFolder, Clock clock) {
        EventLog log = new EventLog(catalogFolder, clock);
        log.writer.scheduleWithFixedDelay(log::tick, 0, WRITE_EVERY_MILLIS, TimeUnit.MILLISECONDS);
        return log;
    }

    @Override
    public void add(Kind kind, Severity severity, String subject, String message) {
        String shownSubject = clip(subject, MAX_SUBJECT_CHARS);
        String shownMessage = clip(message, MAX_MESSAGE_CHARS);
        if (kind == Kind.ERROR) {
            synchronized (floods) {
                if (!floods.admit(severity, shownSubject, shownMessage, clock.instant())) {
                    return;
                }
            }
        }
        show(kind, severity, shownSubject, shownMessage, 1);
    }

    /**
     * The matching events, newest first, with all that were added before the call. Folded ones appear when their ten
     * seconds are over. If the catalog cannot be read, these are only the events in memory, one of which says so.
     */
    public List<Event> list(EventQuery query) {
        String subject = query.subject() == null ? null : clip(query.subject(), MAX_SUBJECT_CHARS);
        EventQuery asStored = new EventQuery(subject, query.kind(), query.beforeId(), query.limit());
        try {
            return writer.submit(() -> find(asStored)).get(LIST_PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException | RejectedExecutionException e) {
            warn(HUB, "Stored events cannot be listed: " + e);
        }
        return withUnwritten(List.of(), asStored);
    }

    /** The events that are stored, which may lack those of the last moment. */
    public Snapshot snapshot() throws IOException {
        OpenFiles files = new OpenFiles();
        catalog.copyInto(files);
        return files;
    }

    /** Writes what is waiting. Later events are only logged. */
    @Override
    public synchronized void close() {
        if (writer.isShutdown()) {
            return;
        }
        writer.execute(() -> {
            summarise(true);
            write();
            catalog.close();
        });
        // Never shutdownNow: an interrupt would close H2's file in mid-write.
        writer.shutdown();
        try {
            if (!writer.awaitTermination(CLOSE_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                LOG.warn("The catalog is slow to close, so the last events may be in this log only");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void show(Kind kind, Severity severity, String subject, String message, long occurrences) {
        unwritten.add(clock.instant().truncatedTo(ChronoUnit.MICROS), kind, severity, subject, message, occurrences);
        Level level = switch (severity) {
            case INFO -> Level.INFO;
            case WARNING -> Level.WARN;
            case ERROR -> Level.ERROR;
        };
        LOG.atLevel(level).log("{}", CONTROL.matcher(subject + ": " + message).replaceAll(" "));
    }

    private void tick() {
        try {
            summarise(false);
            if (failedAt == null
                    || Duration.between(failedAt, clock.instant()).abs().compareTo(RETRY_AFTER) >= 0) {
                write();
            }
        } catch (RuntimeException | Error e) {
            // The executor would end the schedule without a word.
            LOG.error("The events could not be written", e);
            failedAt = clock.instant();
        }
    }

    private void summarise(boolean stopping) {
        List<Floods.Summary> summaries;
        synchronized (floods) {
            summaries = floods.due(clock.instant(), stopping);
        }
        for (Floods.Summary flood : summaries) {
            String count = flood.count() == 1 ? "" : " (the last of " + flood.count() + " such events)";
            show(Kind.ERROR, flood.severity(), flood.subject(), flood.message() + count, flood.count());
        }
    }

    private void write() {
        try {
            if (!numbered) {
                unwritten.follow(table.newestId());
                numbered = true;
            }
            List<Event> events = unwritten.all();
            if (events.isEmpty()) {
                return;
            }
            table.add(events);
            unwritten.removeUpTo(events.get(events.size() - 1).id());
        } catch (IOException | RuntimeException e) {
            failed(e);
            return;
        }
        if (failedAt != null) {
            failedAt = null;
            info(HUB, "Events are being stored again");
        }
        long dropped = unwritten.takeDropped();
        if (dropped > 0) {
            warn(HUB, "Events came faster than they could be stored: up to " + dropped + " are in the log file only");
        }
    }

    private void failed(Exception cause) {
        if (failedAt == null) {
            String reason = cause.getClass() == IOException.class ? cause.getMessage() : cause.toString();
            show(
                    Kind.ERROR,
                    Severity.ERROR,
                    HUB,
                    clip(
                            "The catalog cannot be used, so the newest events wait in memory: " + reason,
                            MAX_MESSAGE_CHARS),
                    1);
        }
        failedAt = clock.instant();
    }

    private List<Event> find(EventQuery query) {
        tick();
        List<Event> stored = List.of();
        try {
            // Until the unwritten events are known to follow the stored ones, their ids might collide.
            stored = numbered ? table.find(query) : stored;
        } catch (IOException e) {
            failed(e);
        }
        return withUnwritten(stored, query);
    }

    private List<Event> withUnwritten(List<Event> stored, EventQuery query) {
        return Stream.concat(stored.stream(), unwritten.all().stream().filter(query::matches))
                .sorted(Comparator.comparingLong(Event::id).reversed())
                .distinct()
                .limit(query.limit())
                .toList();
    }

    private static String clip(String text, int maxChars) {
        if (text.length() <= maxChars) {
            return text;
        }
        return text.substring(0, Character.isLowSurrogate(text.charAt(maxChars)) ? maxChars - 1 : maxChars) + "…";
    }
}
