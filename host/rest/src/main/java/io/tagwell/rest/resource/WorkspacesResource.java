package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.Clients;
import io.tagwell.engine.access.Workspace;
import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;

@Path("/api/workspaces")
@Produces(MediaType.APPLICATION_JSON)
public final class WorkspacesResource {
    private final Clients clients;

    @Inject
    public WorkspacesResource(Hub hub) {
        clients = hub.access().clients();
    }

    @GET
    @Operation("Lists the workspaces")
    public Map<String, List<Workspace>> list() {
        return Map.of("workspaces", clients.workspaces());
    }

    @POST
    @Operation(value = "Makes a workspace", status = 201)
    public Response create(JsonNode body) throws IOException {
        Body given = new Body(body, "id", "name");
        String name = given.optionalText("name");
        String id = Objects.toString(given.optionalText("id"), Objects.toString(name, ""));
        return Response.status(Response.Status.CREATED)
                .entity(clients.createWorkspace(id, Objects.toString(name, id)))
                .build();
    }

    @GET
    @Path("{id}")
    @Operation("Shows a workspace")
    public Workspace get(@PathParam("id") String id) {
        return clients.workspace(id);
    }

    @PUT
    @Path("{id}")
    @Operation("Renames a workspace")
    public Workspace rename(@PathParam("id") String id, JsonNode body) throws IOException {
        Body given = new Body(body, "id", "name");
        if (given.optionalText("id") != null && !id.equals(given.optionalText("id"))) {
            throw new ConfigException.Invalid("id", "An id cannot be changed");
        }
        return clients.renameWorkspace(id, given.text("name"));
    }

    @DELETE
    @Path("{id}")
    @Operation(value = "Deletes a workspace that has no clients", status = 204)
    public void delete(@PathParam("id") String id) throws IOException {
        clients.deleteWorkspace(id);
    }
}
