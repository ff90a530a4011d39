package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

@Path("/api/health")
@Produces(MediaType.APPLICATION_JSON)
public final class HealthResource {
    private final Hub hub;
    private final Deployment deployment;

    @Inject
    public HealthResource(Hub hub, Deployment deployment) {
        this.hub = hub;
        this.deployment = deployment;
    }

    @GET
    @Operation(value = "Tells whether the hub takes values", open = true)
    public JsonNode health() {
        if (!deployment.ready() || hub.broker().isEmpty()) {
            throw new ProblemException(503, "The hub is starting.");
        }
        // The obstacle names destinations and files, which is not for callers without a token.
        if (hub.engine().ingest().admission().obstacle().isPresent()) {
            throw new ProblemException(503, "The hub cannot store messages. /api/status says why.");
        }
        if (hub.engine().defect().isPresent()) {
            throw new ProblemException(503, "A part of the hub has failed. /api/events says which.");
        }
        return Json.object().put("status", "up");
    }
}
