package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.delivery.Resends;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriBuilder;
import java.io.IOException;
import java.time.Instant;

@Path("/api/destinations/{id}/subscriptions")
@Produces(MediaType.APPLICATION_JSON)
public final class SubscriptionsResource {
    private static final String NAME = "subscriptionName";

    private final Resends resends;
    private final Audit audit;

    @Inject
    public SubscriptionsResource(Hub hub, @Context SecurityContext caller) {
        resends = hub.engine().deliveries().resends();
        audit = new Audit(hub.events(), caller);
    }

    @POST
    @Path("backfill")
    @Operation(
            value = "Starts sending history, for the subscriptionName, from and to in the body",
            status = 202,
            role = Role.ENGINEER)
    public Response backfill(@PathParam("id") String id, JsonNode json) throws IOException {
        Body body = new Body(json, NAME, "from", "to");
        String name = body.text(NAME);
        Instant from =
                body.time("from").orElseThrow(() -> ProblemException.badRequest("The body must have from, as a time."));
        Instant to = body.time("to").orElseGet(Instant::now);
        if (!from.isBefore(to)) {
            throw ProblemException.badRequest("The time from must be before to, which is now unless it is given.");
        }
        Resends.Backfill started = resends.startBackfill(id, name, new Span(Micros.of(from), Micros.of(to)));
        audit.add(id, "started a backfill of " + name + " from " + from + " to " + to);
        return Response.accepted(BackfillsResource.view(started))
                .location(UriBuilder.fromPath("/api/destinations/{id}/backfills/{jobId}")
                        .build(id, started.job().id()))
                .build();
    }

    @POST
    @Path("resend-description")
    @Operation(
            value = "Sends a type's description again, for the subscriptionName in the body",
            status = 204,
            role = Role.ENGINEER)
    public void resendDescription(@PathParam("id") String id, JsonNode json) throws IOException {
        String name = new Body(json, NAME).text(NAME);
        resends.resendDescription(id, name);
        audit.add(id, "sent the description of " + name + " again");
    }
}
