package io.tagwell.rest.resource;

import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.metrics.Metrics;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;

@Path("/metrics")
public final class MetricsResource {
    private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

    private final Hub hub;

    @Inject
    public MetricsResource(Hub hub) {
        this.hub = hub;
    }

    @GET
    @Produces(MediaType.TEXT_PLAIN)
    @Operation(value = "Gives the hub's metrics as Prometheus text", role = Role.VIEWER)
    public Response scrape() throws IOException {
        return Response.ok(Metrics.scrape(hub), PROMETHEUS_TEXT).build();
    }
}
