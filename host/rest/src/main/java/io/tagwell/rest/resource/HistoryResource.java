package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.Required;
import io.tagwell.store.history.SampleCursor;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
public final class HistoryResource {
    private static final int MAX_LIMIT = 1_000_000;

    /** What an empty bucket shows. */
    public enum Fill {
        NONE,
        PREVIOUS
    }

    private final Engine engine;

    @Inject
    public HistoryResource(Hub hub) {
        engine = hub.engine();
    }

    @GET
    @Path("history")
    @Operation(
            value = "Reads a series in time order, or its buckets",
            clients = true,
            role = Role.VIEWER,
            confined = true)
    public Json.Streamed read(
            @Context SecurityContext security,
            @QueryParam("topic") @Required String topic,
            @QueryParam("field") @DefaultValue("value") String field,
            @QueryParam("from") @Nullable Instant from,
            @QueryParam("to") @Nullable Instant to,
            @QueryParam("limit") @DefaultValue("10000") int limit,
            @QueryParam("all") @DefaultValue("false") boolean all,
            @QueryParam("interval") @Nullable String interval,
            @QueryParam("zone") @Nullable String zone,
            @QueryParam("fill") @DefaultValue("none") Fill fill)
            throws IOException {
        Caller.of(security).checkRead(topic);
        Parameters.checkLimit(limit, MAX_LIMIT);
        if (interval == null ? zone != null || fill != Fill.NONE : all) {
            throw ProblemException.badRequest(
                    "The parameters zone and fill need an interval, and all cannot have one.");
        }
        TrendReplies range = range(topic, field, from, to);
        if (interval != null) {
            return range.buckets(interval, zone, fill == Fill.PREVIOUS, limit);
        }
        return json -> {
            try (SampleCursor samples =
                    engine.historian().read(new int[] {range.series()}, range.fromMicros(), range.toMicros(), all)) {
                json.writeStartObject();
                writePage(json, samples, limit);
                range.writeWarnings(json);
                json.writeEndObject();
            }
        };
    }

    @GET
    @Path("history/chart")
    @Operation(
            value = "Reads the few samples that draw a series' line, with every spike",
            role = Role.VIEWER,
            confined = true)
    public Json.Streamed chart(
            @Context SecurityContext security,
            @QueryParam("topic") @Required String topic,
            @QueryParam("field") @DefaultValue("value") String field,
            @QueryParam("from") @Nullable Instant from,
            @QueryParam("to") @Nullable Instant to,
            @QueryParam("width") @DefaultValue("1000") int width)
            throws IOException {
        Caller.of(security).checkRead(topic);
        return range(topic, field, from, to).chart(width);
    }

    @GET
    @Path("history/states")
    @Operation(
            value = "Reads the changes of a series, few enough to draw as bands",
            role = Role.VIEWER,
            confined = true)
    public Json.Streamed states(
            @Context SecurityContext security,
            @QueryParam("topic") @Required String topic,
            @QueryParam("field") @DefaultValue("value") String field,
            @QueryParam("from") @Required Instant from,
            @QueryParam("to") @Required Instant to,
            @QueryParam("width") @DefaultValue("1000") int width)
            throws IOException {
        Caller.of(security).checkRead(topic);
        return range(topic, field, from, to).states(width);
    }

    @POST
    @Path("historian/seal")
    @Operation(value = "Seals everything stored so far into files", status = 204, role = Role.ENGINEER)
    public void seal() throws IOException {
        engine.seal();
    }

    private TrendReplies range(String topic, String field, @Nullable Instant from, @Nullable Instant to)
            throws IOException {
        if (from != null && to != null && from.isAfter(to)) {
            throw ProblemException.badRequest("The parameter from is later than to.");
        }
        int series = find(topic, field).id();
        return new TrendReplies(
                engine.trends(),
                series,
                from == null ? Long.MIN_VALUE : roundedUp(from),
                to == null ? Long.MAX_VALUE : roundedUp(to));
    }

    private Series find(String topicName, String field) throws IOException {
        Topic topic = engine.series().topic(topicName);
        if (topic == null) {
            throw ProblemException.notFound("There is no topic " + topicName + ".");
        }
        Series series = topic.find(field);
        if (series == null) {
            throw ProblemException.notFound("The topic " + topicName + " has no field " + field + ".");
        }
        return series;
    }

    /** A bound between two microseconds divides the samples as the later one does. */
    private static long roundedUp(Instant bound) {
        return Micros.of(bound.plusNanos(999));
    }

    /** A page runs past its limit to the last version of a time, since the next page can only start at a time. */
    private static void writePage(JsonGenerator json, SampleCursor samples, int limit) throws IOException {
        json.writeArrayFieldStart("samples");
        String next = null;
        long lastMicros = 0;
        for (long written = 0; samples.next(); written++) {
            if (written >= limit && samples.timeMicros() != lastMicros) {
                next = Json.time(samples.timeMicros());
                break;
            }
            lastMicros = samples.timeMicros();
            Json.writeSample(json, lastMicros, samples.value(), samples.quality());
        }
        json.writeEndArray();
        json.writeStringField("next", next);
    }
}
