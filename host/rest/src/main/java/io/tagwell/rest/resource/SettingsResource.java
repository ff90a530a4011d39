package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.config.SettingsEditor;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;

@Path("/api/settings")
@Produces(MediaType.APPLICATION_JSON)
public final class SettingsResource {
    private final SettingsEditor editor;

    @Inject
    public SettingsResource(Hub hub) {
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
        return editor.change(body);
    }

    @PUT
    @Operation("Changes the settings that are given, as PATCH does")
    public JsonNode put(JsonNode body) throws IOException {
        return editor.change(body);
    }
}
