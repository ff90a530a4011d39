package io.tagwell.engine.events;

import io.tagwell.api.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Folds floods of errors. The first of its sort passes. Similar ones that follow within ten seconds are counted, and
 * then one event stands for them all. Errors are similar if they differ only in their numbers. Not thread-safe.
 */
final class Floods {
    /** The last of some similar errors, and how many there were. */
    record Summary(Severity severity, String subject, String message, long count) {}

    static final Duration WINDOW = Duration.ofSeconds(10);

    /** A subject's errors beyond this many sorts are counted as one sort. */
    static final int MAX_SORTS = 10;

    /** The errors of subjects beyond this many are counted as one sort, of the hub's. */
    static final int MAX_SUBJECTS = 500;

    private static final String THE_REST = "";

    private static final class Flood {
        Instant since;

        @Nullable
        Summary held;

        Flood(Instant since) {
            this.since = since;
        }
    }

    private final Map<String, Map<String, Flood>> bySubject = new LinkedHashMap<>();

    /** Whether the error is to be shown now. If not, it has been counted. */
    boolean admit(Severity severity, String subject, String message, Instant now) {
        boolean crowded =
                bySubject.size() >= MAX_SUBJECTS && !bySubject.containsKey(subject) && !subject.equals(Events.HUB);
        String owner = crowded ? Events.HUB : subject;
        Map<String, Flood> floods = bySubject.computeIfAbsent(owner, any -> new LinkedHashMap<>());
        String sort = crowded ? THE_REST : sortOf(severity, message);
        if (floods.size() >= MAX_SORTS && !floods.containsKey(sort)) {
            sort = THE_REST;
        }
        Flood flood = floods.get(sort);
        if (flood == null || (flood.held == null && isOver(flood, now))) {
            floods.put(sort, new Flood(now));
            return true;
        }
        Summary before = flood.held;
        Severity worst = before != null && before.severity().compareTo(severity) > 0 ? before.severity() : severity;
        flood.held = new Summary(
                worst, owner, crowded ? subject + ": " + message : message, before == null ? 1 : before.count() + 1);
        return false;
    }

    /** What the windows that are over have counted, or every window if the hub is stopping. */
    List<Summary> due(Instant now, boolean stopping) {
        List<Summary> summaries = new ArrayList<>();
        for (Map<String, Flood> floods : bySubject.values()) {
            floods.values().removeIf(flood -> flood.held == null && isOver(flood, now));
            for (Flood flood : floods.values()) {
                if (flood.held != null && (stopping || isOver(flood, now))) {
                    summaries.add(flood.held);
                    flood.held = null;
                    flood.since = now;
                }
            }
        }
        bySubject.values().removeIf(Map::isEmpty);
        return summaries;
    }

    /** A clock that was set back ends the window too. */
    private static boolean isOver(Flood flood, Instant now) {
        return Duration.between(flood.since, now).abs().compareTo(WINDOW) >= 0;
    }

    private static String sortOf(Severity severity, String message) {
        StringBuilder sort = new StringBuilder(message.length() + 1).append(severity.ordinal());
        for (int i = 0; i < message.length(); i++) {
            if (!Character.isDigit(message.charAt(i))) {
                sort.append(message.charAt(i));
            }
        }
        return sort.toString();
    }
}
