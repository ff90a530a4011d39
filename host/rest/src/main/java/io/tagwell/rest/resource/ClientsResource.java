package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.ApiClient;
import io.tagwell.engine.access.ClientDraft;
import io.tagwell.engine.access.Clients;
import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PATCH;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Path("/api/clients")
@Produces(MediaType.APPLICATION_JSON)
public final class ClientsResource {
    private final Clients clients;

    @Inject
    public ClientsResource(Hub hub) {
        clients = hub.access().clients();
    }

    @GET
    @Operation("Lists the API clients")
    public Map<String, List<ApiClient>> list() {
        return Map.of("clients", clients.list());
    }

    @POST
    @Operation(value = "Makes an API client, and gives its secret this once", status = 201)
    public Response create(JsonNode body) throws IOException {
        Body given = known(body);
        if (given.optionalText("name") == null && given.optionalText("id") == null) {
            throw new ConfigException.Invalid("name", "A value is required");
        }
        return withSecret(
                Response.Status.CREATED,
                clients.create(given.optionalText("id"), given.optionalText("secret"), draft(given)));
    }

    @GET
    @Path("{id}")
    @Operation("Shows an API client")
    public ApiClient get(@PathParam("id") String id) {
        return clients.get(id);
    }

    @PATCH
    @Path("{id}")
    @Operation("Changes the given keys of an API client, with effect at once")
    public ApiClient change(@PathParam("id") String id, JsonNode body) throws IOException {
        Body given = known(body);
        if (given.optionalText("secret") != null) {
            throw new ConfigException.Invalid("secret", "Change it with POST /api/clients/{id}/rotate");
        }
        if (given.optionalText("id") != null && !id.equals(given.optionalText("id"))) {
            throw new ConfigException.Invalid("id", "An id cannot be changed");
        }
        return clients.change(id, draft(given));
    }

    @PUT
    @Path("{id}")
    @Operation("Changes the given keys of an API client, as PATCH does")
    public ApiClient put(@PathParam("id") String id, JsonNode body) throws IOException {
        return change(id, body);
    }

    @POST
    @Path("{id}/rotate")
    @Operation("Replaces an API client's secret, which ends its tokens and connections")
    public Response rotate(@PathParam("id") String id, JsonNode body) throws IOException {
        return withSecret(Response.Status.OK, clients.rotate(id, new Body(body, "secret").optionalText("secret")));
    }

    @DELETE
    @Path("{id}")
    @Operation(value = "Deletes an API client, with its sessions", status = 204)
    public void delete(@PathParam("id") String id) throws IOException {
        clients.delete(id);
    }

    /** With {@code created}, so that what was read can be sent back. */
    private static Body known(JsonNode body) {
        return new Body(body, "id", "secret", "name", "workspace", "publish", "subscribe", "enabled", "created");
    }

    private static ClientDraft draft(Body given) {
        return new ClientDraft(
                given.optionalText("name"),
                given.clearableText("workspace"),
                filters(given, "publish"),
                filters(given, "subscribe"),
                given.optionalFlag("enabled"));
    }

    private static @Nullable List<String> filters(Body given, String right) {
        return given.texts(right).map(List::copyOf).orElse(null);
    }

    private static Response withSecret(Response.Status status, Clients.Issued issued) {
        return Response.status(status)
                .header("Cache-Control", "no-store")
                .entity(Json.tree(issued.client()).put("secret", issued.secret()))
                .build();
    }
}
