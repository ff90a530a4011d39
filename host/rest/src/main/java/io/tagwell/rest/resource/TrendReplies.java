package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.api.value.Value;
import io.tagwell.engine.history.Intervals;
import io.tagwell.engine.history.Trends;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Page;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.runtime.row.JsonRows;
import io.tagwell.store.history.Bucket;
import java.io.IOException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The buckets, the chart and the states of one series over one range, as JSON. */
record TrendReplies(Trends trends, int series, long fromMicros, long toMicros) {
    private static final int MAX_COLUMNS = 10_000;

    Json.Streamed buckets(String interval, @Nullable String zone, boolean fill, int limit) {
        Intervals intervals = intervals(interval, zone == null ? ZoneOffset.UTC : Parameters.zone("zone", zone));
        return json -> {
            json.writeStartObject();
            json.writeArrayFieldStart("buckets");
            OptionalLong next =
                    trends.buckets(series, fromMicros, toMicros, intervals, fill, limit, bucket -> write(json, bucket));
            json.writeEndArray();
            json.writeStringField("next", next.isPresent() ? Json.time(next.getAsLong()) : null);
            writeWarnings(json);
            json.writeEndObject();
        };
    }

    Json.Streamed chart(int columns) throws IOException {
        checkWidth(columns);
        return reply("points", trends.chart(series, fromMicros, toMicros, columns), (json, point) -> {
            json.writeStringField("time", Json.time(point.timeMicros()));
            write(json, "value", point.value());
        });
    }

    Json.Streamed states(int columns) throws IOException {
        checkWidth(columns);
        return reply("runs", trends.states(series, fromMicros, toMicros, columns), (json, run) -> {
            Json.writeSampleFields(json, run.timeMicros(), run.value(), run.quality());
            if (run.mixed()) {
                json.writeBooleanField("mixed", true);
            }
        });
    }

    private <T> Json.Streamed reply(String name, List<T> items, Page.Fields<T> fields) {
        return json -> {
            json.writeStartObject();
            json.writeArrayFieldStart(name);
            for (T item : items) {
                json.writeStartObject();
                fields.write(json, item);
                json.writeEndObject();
            }
            json.writeEndArray();
            writeWarnings(json);
            json.writeEndObject();
        };
    }

    private static void checkWidth(int columns) {
        if (columns < 1 || columns > MAX_COLUMNS) {
            throw ProblemException.badRequest("The parameter width must be from 1 to 10,000.");
        }
    }

    /** Adds the field {@code warnings}, if damage may have taken samples from the range. */
    void writeWarnings(JsonGenerator json) throws IOException {
        List<String> warnings = trends.warnings(series, fromMicros, toMicros);
        if (!warnings.isEmpty()) {
            json.writeFieldName("warnings");
            json.writeArray(warnings.toArray(String[]::new), 0, warnings.size());
        }
    }

    private static Intervals intervals(String text, ZoneId zone) {
        try {
            return Intervals.parse(text, zone);
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest("The parameter interval is wrong. " + e.getMessage() + ".");
        }
    }

    private static void write(JsonGenerator json, Bucket bucket) throws IOException {
        json.writeStartObject();
        json.writeStringField("time", Json.time(bucket.timeMicros()));
        json.writeNumberField("count", bucket.count());
        write(json, "min", bucket.min());
        write(json, "max", bucket.max());
        json.writeNumberField("mean", bucket.mean());
        write(json, "first", bucket.first());
        write(json, "last", bucket.last());
        json.writeNumberField("timeWeightedMean", bucket.timeWeightedMean());
        if (bucket.approximate()) {
            json.writeBooleanField("approximate", true);
        }
        json.writeEndObject();
    }

    private static void write(JsonGenerator json, String name, Value value) throws IOException {
        json.writeFieldName(name);
        JsonRows.writeValue(json, value);
    }
}
