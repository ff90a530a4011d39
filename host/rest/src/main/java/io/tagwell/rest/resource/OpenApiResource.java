package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.Role;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.OpenApi;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.RouteTable;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

@Path("/api/openapi.json")
@Produces(MediaType.APPLICATION_JSON)
public final class OpenApiResource {
    private final RouteTable table;
    private final Launch launch;

    @Inject
    public OpenApiResource(RouteTable table, Launch launch) {
        this.table = table;
        this.launch = launch;
    }

    @GET
    @Operation(value = "Describes every route", role = Role.VIEWER, confined = true)
    public JsonNode describe() {
        return OpenApi.document(table.routes(), launch.version());
    }
}
