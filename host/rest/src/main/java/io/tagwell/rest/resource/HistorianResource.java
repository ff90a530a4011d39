package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.HistorianSettings;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
public final class HistorianResource {
    private static final String SECTION = "Historian";

    private final Hub hub;

    @Inject
    public HistorianResource(Hub hub) {
        this.hub = hub;
    }

    @POST
    @Path("historian/check")
    @Operation(value = "Tries history's database as it is saved, or with the changes in the body", audited = false)
    public JsonNode check(JsonNode body) throws IOException {
        JsonNode section =
                body.isMissingNode() ? Json.object() : member(body, SECTION).orElse(body);
        HistorianSettings draft = hub.configuration()
                .settings()
                .tryOut(Json.object().set(SECTION, section))
                .historian();
        ObjectNode result = Json.object().put("ok", true).putNull("error").putNull("server");
        long start = System.nanoTime();
        // A draft that names no type is of a database, whichever store is in use.
        if (draft.wanted().isPresent()
                || (!section.isEmpty() && member(section, "Type").isEmpty())) {
            try {
                result.set("server", Json.tree(hub.engine().stores().check(draft.database())));
            } catch (IOException e) {
                result.put("ok", false).put("error", e.getMessage());
            }
        }
        return result.put("millis", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    }

    private static Optional<JsonNode> member(JsonNode object, String key) {
        return object.propertyStream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(key))
                .map(entry -> entry.getValue())
                .findFirst();
    }

    @POST
    @Path("historian/copy/skip")
    @Operation(value = "Lets a switch of store go ahead without the history that is yet to be copied", status = 204)
    public void skipCopy() {
        if (!hub.engine().stores().skipCopy()) {
            throw new ProblemException(409, "History is not being copied.");
        }
    }

    @POST
    @Path("historian/seal")
    @Operation(value = "Seals everything stored so far into files", status = 204, role = Role.ENGINEER)
    public void seal() throws IOException {
        hub.engine().seal();
    }
}
