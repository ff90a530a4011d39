package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.ListenerState;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;

@Path("/api/status")
@Produces(MediaType.APPLICATION_JSON)
public final class StatusResource {
    private final StatusJson status;

    @Inject
    public StatusResource(Hub hub, Launch launch, ListenerState listener) {
        status = new StatusJson(hub, launch, listener);
    }

    @GET
    @Operation(value = "Shows the state of the hub, its sources, destinations and decoders", role = Role.VIEWER)
    public JsonNode status() throws IOException {
        return status.now();
    }
}
