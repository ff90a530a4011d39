package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.ApiToken;
import io.tagwell.engine.access.ApiTokens;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.List;
import java.util.Map;

@Path("/api/tokens")
@Produces(MediaType.APPLICATION_JSON)
public final class ApiTokensResource {
    private final ApiTokens tokens;

    @Inject
    public ApiTokensResource(Hub hub) {
        tokens = hub.access().apiTokens();
    }

    @GET
    @Operation("Lists the tokens of scripts")
    public Map<String, List<ObjectNode>> list() {
        return Map.of(
                "tokens", tokens.list().stream().map(ApiTokensResource::view).toList());
    }

    @POST
    @Operation(value = "Makes a bearer token with a role, and gives it this once", status = 201)
    public Response create(JsonNode json) throws IOException {
        Body body = new Body(json, "name", "role", "workspace");
        ApiTokens.Issued issued =
                tokens.create(body.text("name"), Role.parse(body.text("role")), body.optionalText("workspace"));
        return Response.status(Response.Status.CREATED)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .entity(view(issued.token()).put("token", issued.secret()))
                .build();
    }

    @DELETE
    @Path("{id}")
    @Operation(value = "Deletes a token", status = 204)
    public void delete(@PathParam("id") String id) throws IOException {
        tokens.delete(id);
    }

    private static ObjectNode view(ApiToken token) {
        return Json.tree(token).put("role", token.role().label());
    }
}
