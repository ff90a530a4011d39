package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.transfer.Export;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.Required;
import io.tagwell.store.history.SampleCursor;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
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
    @Produces({MediaType.APPLICATION_JSON, Exports.CSV_TYPE, Exports.ARROW_TYPE, Exports.PARQUET_TYPE})
    @Operation(
            value = "Reads a series in time order, or its buckets; or exports many as a table",
            clients = true,
            role = Role.VIEWER,
            confined = true)
    public Response read(
            @Context SecurityContext security,
            @Context HttpHeaders headers,
            @Context UriInfo uri,
            @Context HttpServletRequest request,
            @Context HttpServletResponse connection,
            @QueryParam("topic") List<String> topics,
            @QueryParam("field") List<String> fields,
            @QueryParam("filter") @Nullable TopicFilter filter,
            @QueryParam("from") @Nullable Instant from,
            @QueryParam("to") @Nullable Instant to,
            @QueryParam("limit") @DefaultValue("10000") int limit,
            @QueryParam("all") @DefaultValue("false") boolean all,
            @QueryParam("interval") @Nullable String interval,
            @QueryParam("zone") @Nullable String zone,
            @QueryParam("fill") @DefaultValue("none") Fill fill,
            @QueryParam("format") Exports.@Nullable Format format,
            @QueryParam("layout") Exports.@Nullable Layout layout)
            throws IOException {
        SeriesChoice choice = new SeriesChoice(topics, fields, filter);
        Exports.Format wanted = format != null ? format : Exports.Format.best(headers.getAcceptableMediaTypes());
        if (wanted != Exports.Format.JSON) {
            if (Stream.of("limit", "interval", "zone", "fill").anyMatch(uri.getQueryParameters()::containsKey)) {
                throw ProblemException.badRequest(
                        "A table has every sample of its range, so it takes no limit, interval, zone or fill.");
            }
            checkOrder(from, to);
            List<Series> series = choice.find(engine.series(), Caller.of(security));
            return new Exports(new Export(engine.historian(), series, start(from), end(to)), wanted, layout, all)
                    .reply(
                            format == null ? null : choice.title(),
                            request.getMethod().equals(HttpMethod.HEAD),
                            connection);
        }
        if (!choice.isSingle() || layout != null) {
            throw ProblemException.badRequest("JSON has one series. For a filter, a layout, or a topic or field that is"
                    + " given more than once, add format=csv, arrow or parquet.");
        }
        Caller.of(security).checkRead(topics.get(0));
        Parameters.checkLimit(limit, MAX_LIMIT);
        if (interval == null ? zone != null || fill != Fill.NONE : all) {
            throw ProblemException.badRequest(
                    "The parameters zone and fill need an interval, and all cannot have one.");
        }
        TrendReplies range = range(topics.get(0), fields.isEmpty() ? "value" : fields.get(0), from, to);
        return Response.ok(
                        interval != null
                                ? range.buckets(interval, zone, fill == Fill.PREVIOUS, limit)
                                : page(range, limit, all),
                        MediaType.APPLICATION_JSON)
                .build();
    }

    private Json.Streamed page(TrendReplies range, int limit, boolean all) {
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

    private TrendReplies range(String topic, String field, @Nullable Instant from, @Nullable Instant to)
            throws IOException {
        checkOrder(from, to);
        int series = SeriesChoice.one(engine.series(), topic, field).id();
        return new TrendReplies(engine.trends(), series, start(from), end(to));
    }

    private static void checkOrder(@Nullable Instant from, @Nullable Instant to) {
        if (from != null && to != null && from.isAfter(to)) {
            throw ProblemException.badRequest("The parameter from is later than to.");
        }
    }

    private static long start(@Nullable Instant from) {
        return from == null ? Long.MIN_VALUE : roundedUp(from);
    }

    private static long end(@Nullable Instant to) {
        return to == null ? Long.MAX_VALUE : roundedUp(to);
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
