package io.tagwell.rest.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.destination.RowKind;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.delivery.Deliveries;
import io.tagwell.engine.delivery.store.DeadLetter;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Page;
import io.tagwell.runtime.row.JsonRows;
import io.tagwell.runtime.row.RowContent;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.util.function.Predicate;

@Path("/api/destinations/{id}/dead-letters")
@Produces(MediaType.APPLICATION_JSON)
public final class DeadLettersResource {
    private final Deliveries deliveries;
    private final Audit audit;

    @Inject
    public DeadLettersResource(Hub hub, @Context SecurityContext caller) {
        deliveries = hub.engine().deliveries();
        audit = new Audit(hub.events(), caller);
    }

    @GET
    @Operation(value = "Lists the rows that a destination could not take", role = Role.VIEWER)
    public Json.Streamed list(
            @PathParam("id") String id,
            @QueryParam("after") @DefaultValue("") String after,
            @QueryParam("limit") @DefaultValue("1000") int limit)
            throws IOException {
        Page<DeadLetter, String> page = Page.read(
                (last, count) -> deliveries.deadLetters(id, last, count),
                after,
                limit,
                DeadLetter::id,
                letter -> letter.row().weight());
        return page.as("deadLetters", DeadLettersResource::write);
    }

    @POST
    @Path("replay")
    @Operation(value = "Sends dead letters again: all, or the ids in the body", role = Role.ENGINEER)
    public JsonNode replay(@PathParam("id") String id, JsonNode body) throws IOException {
        int count = deliveries.replayDeadLetters(id, chosen(body));
        audit.add(id, "replayed " + count + " dead letter(s)");
        return Json.object().put("replayed", count);
    }

    @POST
    @Path("discard")
    @Operation(value = "Discards dead letters: all, or the ids in the body", role = Role.ENGINEER)
    public JsonNode discard(@PathParam("id") String id, JsonNode body) throws IOException {
        int count = deliveries.discardDeadLetters(id, chosen(body));
        audit.add(id, "discarded " + count + " dead letter(s)");
        return Json.object().put("discarded", count);
    }

    private static Predicate<String> chosen(JsonNode body) {
        return new Body(body, "ids")
                .texts("ids")
                .<Predicate<String>>map(ids -> ids::contains)
                .orElse(id -> true);
    }

    private static void write(JsonGenerator json, DeadLetter letter) throws IOException {
        RowContent row = letter.row();
        json.writeStringField("id", letter.id());
        json.writeStringField("subscription", letter.subscription());
        json.writeStringField("time", Json.time(letter.refusedMicros()));
        json.writeStringField("reason", letter.reason());
        json.writeStringField("instanceUri", row.instance());
        if (row.kind() == RowKind.VALUES || row.kind() == RowKind.HEARTBEAT) {
            json.writeStringField("encoding", "json");
            json.writeFieldName("row");
            json.writeRawValue(new String(JsonRows.of(row, false, Micros.toInstant(letter.refusedMicros())), UTF_8));
        } else {
            Json.writePayload(json, "row", row.payload());
        }
    }
}
