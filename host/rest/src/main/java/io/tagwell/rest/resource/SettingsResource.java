package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.config.HubSettings;
import io.tagwell.engine.config.Precondition;
import io.tagwell.engine.config.SettingsEditor;
import io.tagwell.engine.history.RetentionPreview;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.runtime.settings.Problem;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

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
    @Operation(value = "Shows every setting in force", versioned = true)
    public Response get() {
        return Versions.reply(editor.read());
    }

    @PATCH
    @Operation(value = "Changes the settings that are given; null goes back to the default", versioned = true)
    public Response patch(
            JsonNode body, @QueryParam("confirm") @DefaultValue("false") boolean confirm, @Context Request request)
            throws IOException {
        return change(body, confirm, Versions.of(request));
    }

    @PUT
    @Operation(value = "Changes the settings that are given, as PATCH does", versioned = true)
    public Response put(
            JsonNode body, @QueryParam("confirm") @DefaultValue("false") boolean confirm, @Context Request request)
            throws IOException {
        return change(body, confirm, Versions.of(request));
    }

    @POST
    @Path("preview")
    @Operation(value = "Shows the history that these settings would delete, and changes nothing", audited = false)
    public RetentionPreview preview(JsonNode body) throws IOException {
        return hub.engine().cleanup().preview(editor.tryOut(body).retention());
    }

    private Response change(JsonNode body, boolean confirmed, Precondition precondition) throws IOException {
        RetentionPreview preview = confirmed ? null : preview(body);
        if (preview != null && preview.samples() > 0) {
            // Nobody is asked to confirm an edit that is out of date.
            precondition.check(editor.read().version());
            RetentionPreview.Loss most = preview.largest().get(0);
            throw new ProblemException(
                    409,
                    String.format(
                            Locale.ROOT,
                            "This retention would delete %,d sample(s) of %,d topic(s) for good, most of them of %s, from %s to %s. "
                                    + "POST /api/settings/preview lists them. To go ahead, add ?confirm=true.",
                            preview.samples(),
                            preview.topics(),
                            most.topic(),
                            most.from(),
                            most.to()));
        }
        return Versions.reply(editor.change(body, precondition, this::obstacles));
    }

    private List<Problem> obstacles(HubSettings settings) {
        List<Problem> obstacles = new ArrayList<>(
                hub.broker().map(broker -> broker.obstacles(settings)).orElse(List.of()));
        try {
            hub.engine().stores().checkChange(settings.historian());
        } catch (IOException e) {
            obstacles.add(new Problem("Historian", String.valueOf(e.getMessage()), true));
        }
        return obstacles;
    }
}
