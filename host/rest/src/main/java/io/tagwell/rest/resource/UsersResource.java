package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.access.Sessions;
import io.tagwell.engine.access.User;
import io.tagwell.engine.access.UserChange;
import io.tagwell.engine.access.Users;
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
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Objects;

@Path("/api/users")
@Produces(MediaType.APPLICATION_JSON)
public final class UsersResource {
    private final Users users;
    private final Sessions sessions;

    @Inject
    public UsersResource(Hub hub) {
        users = hub.access().users();
        sessions = hub.access().sessions();
    }

    @GET
    @Operation("Lists the users")
    public Map<String, List<JsonNode>> list() {
        return Map.of("users", users.list().stream().map(UsersResource::view).toList());
    }

    @POST
    @Operation(value = "Makes a user", status = 201)
    public Response create(JsonNode json) throws IOException {
        Body body = known(json);
        for (String key : List.of("name", "role", "password")) {
            if (body.optionalText(key) == null) {
                throw new ConfigException.Invalid(key, "A value is required");
            }
        }
        return Response.status(Response.Status.CREATED)
                .entity(view(users.create(body.text("name"), changeIn(body))))
                .build();
    }

    @GET
    @Path("{name}")
    @Operation("Shows a user")
    public JsonNode get(@PathParam("name") String name) {
        return view(users.get(name));
    }

    @PATCH
    @Path("{name}")
    @Operation("Changes the given keys of a user, with effect at once")
    public JsonNode change(@PathParam("name") String name, JsonNode json) throws IOException {
        Body body = known(json);
        String stored = users.get(name).name();
        if (!Objects.toString(body.optionalText("name"), stored).equalsIgnoreCase(stored)) {
            throw new ConfigException.Invalid("name", "A name cannot be changed");
        }
        return view(users.change(name, changeIn(body)));
    }

    @PUT
    @Path("{name}")
    @Operation("Changes the given keys of a user, as PATCH does")
    public JsonNode put(@PathParam("name") String name, JsonNode json) throws IOException {
        return change(name, json);
    }

    @DELETE
    @Path("{name}")
    @Operation(value = "Deletes a user, which signs them out", status = 204)
    public void delete(@PathParam("name") String name) throws IOException {
        users.delete(name);
    }

    @POST
    @Path("{name}/link")
    @Operation("Makes a link that signs a user in once")
    public Response link(@PathParam("name") String name, @Context UriInfo request) {
        URI hub = request.getBaseUri();
        return Response.ok(
                        Json.object().put("url", sessions.link(name, hub.getScheme() + "://" + hub.getRawAuthority())))
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    /** With {@code lastSignIn}, so that what was read can be sent back. */
    private static Body known(JsonNode json) {
        return new Body(json, "name", "password", "role", "workspace", "enabled", "lastSignIn");
    }

    private static UserChange changeIn(Body body) {
        String role = body.optionalText("role");
        return new UserChange(
                role == null ? null : Role.parse(role),
                body.clearableText("workspace"),
                body.optionalFlag("enabled"),
                body.optionalText("password"));
    }

    private static JsonNode view(User user) {
        return Json.tree(user).put("role", user.role().label());
    }
}
