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

@Path("/api/brokers")
@Produces(MediaType.APPLICATION_JSON)
public final class BrokersResource extends RecordsResource<SourceConfig.Binding> {
    @Inject
    public BrokersResource(Hub hub, @Context SecurityContext caller) {
        super("brokers", "name", hub.configuration().brokers(), hub.engine().sources()::check, caller);
    }

    @PUT
    @Path("{id}")
    @Operation(
            value = "Replaces a broker definition, keeping secrets that are masked or left out",
            role = Role.ENGINEER,
            versioned = true)
    public Response replace(@PathParam("id") String name, JsonNode body, @Context Request request) throws IOException {
        return Versions.reply(editor.replace(name, body, Versions.of(request)));
    }

    @DELETE
    @Path("{id}")
    @Operation(
            value = "Deletes a broker definition that nothing uses",
            status = 204,
            role = Role.ENGINEER,
            versioned = true)
    public void delete(@PathParam("id") String name, @Context Request request) throws IOException {
        editor.delete(name, Versions.of(request));
    }
}
