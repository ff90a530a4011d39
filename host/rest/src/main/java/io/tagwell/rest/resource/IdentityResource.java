package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.HubIdentity;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;

@Path("/api/hub")
@Produces(MediaType.APPLICATION_JSON)
public final class IdentityResource {
    private final HubIdentity identity;
    private final Audit audit;

    @Inject
    public IdentityResource(Hub hub, @Context SecurityContext caller) {
        identity = hub.identity();
        audit = new Audit(hub.events(), caller);
    }

    @GET
    @Operation(value = "Shows the hub's id and name", role = Role.VIEWER, confined = true)
    public JsonNode get() {
        return Json.object().put("id", identity.id()).put("name", identity.name());
    }

    @PUT
    @Operation("Renames the hub; its id never changes")
    public JsonNode rename(JsonNode body) throws IOException {
        identity.rename(new Body(body, "id", "name").text("name"));
        audit.add(Events.HUB, "renamed the hub to " + identity.name());
        return get();
    }
}
