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
            role = Role.ENGINEER)
    public JsonNode replace(@PathParam("id") String name, JsonNode body) throws IOException {
        return editor.replace(name, body);
    }

    @DELETE
    @Path("{id}")
    @Operation(value = "Deletes a broker definition that nothing uses", status = 204, role = Role.ENGINEER)
    public void delete(@PathParam("id") String name) throws IOException {
        editor.delete(name);
    }
}
