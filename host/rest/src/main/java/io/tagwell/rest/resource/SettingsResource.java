package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.config.SettingsEditor;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Operation;
import io.tagwell.runtime.settings.Problem;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.List;

@Path("/api/settings")
@Produces(MediaType.APPLICATION_JSON)
public final class SettingsResource {
    private final Hub hub;
    private final SettingsEditor editor;

    @Inject
    public SettingsResource(Hub hub) {
        this.hub = hub;
        editor = hub.configuration().settings();
    }

    @GET
    @Operation("Shows every setting in force")
    public JsonNode get() {
        return editor.get();
    }

    @PATCH
    @Operation("Changes the settings that are given; null goes back to the default")
    public JsonNode patch(JsonNode body) throws IOException {
        return editor.change(body, this::obstacles);
    }

    @PUT
    @Operation("Changes the settings that are given, as PATCH does")
    public JsonNode put(JsonNode body) throws IOException {
        return editor.change(body, this::obstacles);
    }

    private List<Problem> obstacles(HubSettings settings) {
        return hub.broker().map(broker -> broker.obstacles(settings)).orElse(List.of());
    }
}
