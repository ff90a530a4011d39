package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.series.ValueWatch;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.EventStream;
import io.tagwell.rest.http.Json;
import java.io.IOException;
import java.time.Duration;

/** The {@code values} events of one stream. */
final class ValueEvents {
    private static final Duration INTERVAL = Duration.ofMillis(250);

    /** About the most that one event holds. The rest follows in the next. */
    private static final int EVENT_BYTES = 1 << 20;

    private static final int SAMPLE_BYTES = 70;

    private final ValueWatch watch;
    private Deadline due = Deadline.in(Duration.ZERO);
    private boolean begun;

    ValueEvents(ValueWatch watch) {
        this.watch = watch;
    }

    /** The first event comes even if it is empty, so that a reader knows that there is nothing yet. */
    void sendIfDue(EventStream stream, Caller caller) throws IOException {
        if (!due.passed()) {
            return;
        }
        watch.look();
        Series first = watch.next(caller::mayRead);
        if (first != null || !begun) {
            stream.send("values", json -> {
                json.writeStartObject();
                json.writeArrayFieldStart("topics");
                if (first != null) {
                    writeTopics(json, first, caller);
                }
                json.writeEndArray();
                json.writeEndObject();
            });
        }
        begun = true;
        due = Deadline.in(INTERVAL);
    }

    private void writeTopics(JsonGenerator json, Series first, Caller caller) throws IOException {
        long bytes = 0;
        Series series = first;
        while (series != null) {
            Topic topic = series.topic();
            json.writeStartObject();
            json.writeStringField("topic", topic.name());
            json.writeObjectFieldStart("fields");
            bytes += topic.name().length();
            while (series != null && series.topic().equals(topic)) {
                CurrentValue current = series.current();
                if (current != null) {
                    json.writeFieldName(series.field());
                    Json.writeSample(json, current.timeMicros(), current.value(), current.quality());
                    bytes += SAMPLE_BYTES
                            + series.field().length()
                            + current.value().weight();
                }
                series = bytes < EVENT_BYTES ? watch.next(caller::mayRead) : null;
            }
            json.writeEndObject();
            json.writeEndObject();
        }
    }
}
