package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.records.Refusal;
import io.tagwell.engine.routing.RejectFeed.Reject;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Page;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

@Path("/api/rejects")
@Produces(MediaType.APPLICATION_JSON)
public final class RejectsResource {
    private final Engine engine;

    @Inject
    public RejectsResource(Hub hub) {
        engine = hub.engine();
    }

    @GET
    @Operation(value = "Lists refused messages with their payloads, newest first", role = Role.VIEWER)
    public Json.Streamed list(
            @QueryParam("before") @Nullable Long before, @QueryParam("limit") @DefaultValue("1000") int limit)
            throws IOException {
        Page<Reject, Long> page = Page.read(
                engine.rejects()::list,
                before == null ? Long.MAX_VALUE : before,
                limit,
                Reject::id,
                reject -> reject.refusal().payload().length);
        return page.as("rejects", RejectsResource::write);
    }

    private static void write(JsonGenerator json, Reject reject) throws IOException {
        Refusal refusal = reject.refusal();
        json.writeNumberField("id", reject.id());
        json.writeStringField("time", Json.time(refusal.arrivalMicros()));
        json.writeStringField("topic", refusal.topic());
        json.writeStringField("origin", refusal.origin().toString());
        json.writeStringField("reason", refusal.reason());
        json.writeNumberField("payloadBytes", refusal.payloadBytes());
        Json.writePayload(json, "payload", refusal.payload());
    }
}
