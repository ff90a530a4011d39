package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.value.Micros;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.delivery.Resends;
import io.tagwell.engine.delivery.store.BackfillJob;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.runtime.settings.Names;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;

@Path("/api/destinations/{id}/backfills")
@Produces(MediaType.APPLICATION_JSON)
public final class BackfillsResource {
    private final Resends resends;
    private final Audit audit;

    @Inject
    public BackfillsResource(Hub hub, @Context SecurityContext caller) {
        resends = hub.engine().deliveries().resends();
        audit = new Audit(hub.events(), caller);
    }

    @GET
    @Operation(
            value = "Lists a destination's backfills: those that run, and the last that have ended",
            role = Role.VIEWER)
    public JsonNode list(@PathParam("id") String id) {
        ObjectNode reply = Json.object();
        reply.putArray("backfills")
                .addAll(resends.backfills(id).stream()
                        .map(BackfillsResource::view)
                        .toList());
        return reply;
    }

    @GET
    @Path("{jobId}")
    @Operation(value = "Shows how far a backfill has come", role = Role.VIEWER)
    public JsonNode get(@PathParam("id") String id, @PathParam("jobId") String jobId) {
        return view(resends.backfill(id, jobId));
    }

    @POST
    @Path("{jobId}/cancel")
    @Operation(value = "Cancels a backfill", role = Role.ENGINEER)
    public JsonNode cancel(@PathParam("id") String id, @PathParam("jobId") String jobId) throws IOException {
        Resends.Backfill backfill = resends.cancelBackfill(id, jobId);
        audit.add(id, "cancelled the backfill " + jobId);
        return view(backfill);
    }

    static ObjectNode view(Resends.Backfill backfill) {
        BackfillJob job = backfill.job();
        boolean running = job.state() == BackfillJob.State.RUNNING;
        Instant end = running ? Instant.now() : Micros.toInstant(job.endedMicros());
        return Json.object()
                .put("jobId", job.id())
                .put("subscriptionName", backfill.subscription())
                .put("from", Json.time(job.span().fromMicros()))
                .put("to", Json.time(job.span().toMicros()))
                .put("status", Names.of(job.state()))
                .put("rowsEnqueued", job.rows())
                .put("progress", job.state() == BackfillJob.State.COMPLETED ? 1 : job.progress())
                .put("startedUtc", Json.time(job.startedMicros()))
                .put("completedUtc", running ? null : end.toString())
                .put(
                        "durationMs",
                        Duration.between(Micros.toInstant(job.startedMicros()), end)
                                .toMillis())
                .put("error", job.error());
    }
}
