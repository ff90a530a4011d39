package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.events.Event;
import io.tagwell.engine.events.EventLog;
import io.tagwell.engine.events.EventQuery;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Page;
import io.tagwell.rest.http.Parameters;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@Path("/api/events")
@Produces(MediaType.APPLICATION_JSON)
public final class EventsResource {
    private final EventLog events;

    @Inject
    public EventsResource(Hub hub) {
        events = hub.events();
    }

    @GET
    @Operation(value = "Lists lifecycle, error and audit events, newest first", role = Role.VIEWER)
    @SuppressWarnings(
            "NullAway") // It misses the @Nullable of a nested type in another module: the query allows a null kind.
    public Json.Streamed list(
            @QueryParam("subject") @Nullable String subject,
            @QueryParam("kind") Events.@Nullable Kind kind,
            @QueryParam("before") @Nullable Long before,
            @QueryParam("limit") @DefaultValue("1000") int limit) {
        Parameters.checkLimit(limit, EventQuery.MAX_LIMIT);
        List<Event> found = events.list(new EventQuery(subject, kind, before, limit));
        Long last = found.size() < limit ? null : found.get(limit - 1).id();
        boolean more = last != null
                && !events.list(new EventQuery(subject, kind, last, 1)).isEmpty();
        return new Page<>(found, more ? last : null).as("events", EventsResource::write);
    }

    private static void write(JsonGenerator json, Event event) throws IOException {
        json.writeNumberField("id", event.id());
        json.writeStringField("time", event.time().toString());
        json.writeStringField("kind", event.kind().name().toLowerCase(Locale.ROOT));
        json.writeStringField("severity", event.severity().name().toLowerCase(Locale.ROOT));
        json.writeStringField("subject", event.subject());
        json.writeStringField("message", event.message());
        json.writeNumberField("occurrences", event.occurrences());
    }
}
