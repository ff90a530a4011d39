package io.tagwell.engine.ingest;

import io.tagwell.engine.series.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Knows which topics have been silent for their {@code StaleAfter}. Not thread-safe. */
final class Silences {
    /** One queue for each limit, in the order of last hearing, so that a sweep looks only at what is due. */
    private final Map<Duration, LinkedHashMap<Topic, Long>> lastHeardByLimit = new HashMap<>();

    void heard(Topic topic, Duration limit, long nowNanos) {
        lastHeardByLimit
                .computeIfAbsent(limit, unused -> new LinkedHashMap<>(16, 0.75f, true))
                .put(topic, nowNanos);
    }

    /** Starts every silence anew: the hub was not listening. */
    void restart(long nowNanos) {
        lastHeardByLimit.values().forEach(queue -> queue.replaceAll((topic, heard) -> nowNanos));
    }

    /** The topics that have just become stale. Each is given once, until it is heard again. */
    List<Topic> takeDue(long nowNanos) {
        List<Topic> due = new ArrayList<>();
        lastHeardByLimit.forEach((limit, queue) -> {
            Iterator<Map.Entry<Topic, Long>> oldest = queue.entrySet().iterator();
            while (oldest.hasNext()) {
                Map.Entry<Topic, Long> entry = oldest.next();
                if (nowNanos - entry.getValue() < limit.toNanos()) {
                    break;
                }
                due.add(entry.getKey());
                oldest.remove();
            }
        });
        return due;
    }
}
