package io.tagwell.rest.resource;

import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.routing.Traffic;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;

@Path("/api/traffic")
@Produces(MediaType.APPLICATION_JSON)
public final class TrafficResource {
    /** The reply. */
    public record Windows(Traffic.Window hour, Traffic.Window day, Traffic.Window week) {}

    private final Engine engine;

    @Inject
    public TrafficResource(Hub hub) {
        engine = hub.engine();
    }

    @GET
    @Operation(
            value = "Counts the messages received, refused and missed over the last hour, day and week",
            role = Role.VIEWER)
    public Windows traffic() throws IOException {
        Traffic traffic = engine.router().traffic();
        return new Windows(
                traffic.window(Traffic.Range.HOUR),
                traffic.window(Traffic.Range.DAY),
                traffic.window(Traffic.Range.WEEK));
    }
}
