package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.SourceConfig;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;

@Path("/api/sources")
@Produces(MediaType.APPLICATION_JSON)
public final class SourcesResource extends RecordsResource<SourceConfig.Binding> {
    @Inject
    public SourcesResource(Hub hub, @Context SecurityContext caller) {
        super("sources", "id", hub.configuration().sources(), hub.engine().sources()::check, caller);
    }

    @PUT
    @Path("{id}")
    @Operation(
            value = "Replaces a source, keeping secrets that are masked or left out",
            role = Role.ENGINEER,
            versioned = true)
    public Response replace(@PathParam("id") String id, JsonNode body, @Context Request request) throws IOException {
        return Versions.reply(editor.replace(id, body, Versions.of(request)));
    }

    @DELETE
    @Path("{id}")
    @Operation(value = "Deletes a source", status = 204, role = Role.ENGINEER, versioned = true)
    public void delete(@PathParam("id") String id, @Context Request request) throws IOException {
        editor.delete(id, Versions.of(request));
    }
}
