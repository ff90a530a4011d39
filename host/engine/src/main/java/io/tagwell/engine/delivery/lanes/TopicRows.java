package io.tagwell.engine.delivery.lanes;

import io.tagwell.api.value.Value;
import io.tagwell.engine.delivery.rows.Changeset;
import io.tagwell.engine.delivery.rows.Draft;
import io.tagwell.engine.delivery.rows.Member;
import io.tagwell.engine.delivery.rows.MessageDrafts;
import io.tagwell.engine.delivery.rows.Scope;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.runtime.row.Cells;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the rows of one topic's history under one scope, going forwards in time. */
final class TopicRows {
    /** Follows every time of a span. */
    static final long END = Long.MAX_VALUE;

    private final Surroundings around;
    private final Scope scope;
    private final String topic;
    private final TopicHistory history;
    private List<Changeset> next = List.of();
    private @Nullable Cells values;

    TopicRows(Surroundings around, Scope scope, Topic topic, long fromMicros, long toMicros) {
        this.around = around;
        this.scope = scope;
        this.topic = topic.name();
        List<Member> members = scope.membersOf(topic.name());
        List<Series> series = topic.series().stream()
                .filter(each -> members.stream().anyMatch(member -> member.reads(each.field())))
                .toList();
        history = new TopicHistory(around, series, fromMicros, toMicros);
    }

    /** The next time that has samples, or {@link #END}. */
    long nextMicros() throws IOException {
        next = next.isEmpty() ? history.next() : next;
        return next.isEmpty() ? END : next.get(0).timeMicros();
    }

    /** Passes over what is before this time, and tells whether that has samples. */
    boolean seek(long timeMicros) throws IOException {
        while (nextMicros() < timeMicros) {
            var unused = take();
        }
        return nextMicros() == timeMicros;
    }

    /** The size of the next time's values. */
    long nextBytes() {
        long bytes = 0;
        for (Changeset change : next) {
            for (Value value : change.cells().values()) {
                bytes += value.weight();
            }
        }
        return bytes;
    }

    /** The rows of the next time. */
    Iterator<Draft> take() throws IOException {
        Cells before = values != null ? values : history.before(nextMicros());
        MessageDrafts drafts = new MessageDrafts(scope, topic, next, before, () -> around.today(topic));
        values = drafts.after();
        next = List.of();
        return drafts;
    }
}
