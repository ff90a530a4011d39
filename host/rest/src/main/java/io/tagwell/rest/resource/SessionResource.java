package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.access.Session;
import io.tagwell.engine.access.Sessions;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.SessionCookie;
import io.tagwell.rest.http.Small;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.net.InetAddress;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

@Path("/api")
@Produces(MediaType.APPLICATION_JSON)
public final class SessionResource {
    private final Sessions sessions;
    private final SessionCookie cookie;

    @Inject
    public SessionResource(Hub hub, @Context UriInfo uri) {
        sessions = hub.access().sessions();
        cookie = SessionCookie.of(hub, uri);
    }

    @POST
    @Path("setup")
    @Operation(value = "Makes the first administrator, by the link that the hub printed, and signs in", open = true)
    public Response setUp(@Context HttpServletRequest http, @Small JsonNode json) throws IOException {
        Body body = new Body(json, "token", "name", "password");
        return begun(sessions.setUp(body.text("token"), body.text("name"), body.text("password"), address(http)));
    }

    @POST
    @Path("session")
    @Operation(value = "Signs a user in, by name and password or by the token of a link", open = true)
    public Response signIn(@Context HttpServletRequest http, @Small JsonNode json) throws IOException {
        if (json.has("token")) {
            return begun(sessions.signInByLink(new Body(json, "token").text("token"), address(http)));
        }
        Body body = new Body(json, "name", "password");
        return begun(sessions.signIn(body.text("name"), body.text("password"), address(http)));
    }

    @GET
    @Path("session")
    @Operation(value = "Shows who is signed in", role = Role.VIEWER, confined = true)
    public Response get(@Context SecurityContext security) {
        Caller caller = Caller.of(security);
        return reply(
                        caller.name(),
                        caller.role().orElseThrow(),
                        caller.workspace(),
                        caller.session().orElse(null))
                .build();
    }

    @DELETE
    @Path("session")
    @Operation(value = "Signs out", status = 204, role = Role.VIEWER, confined = true)
    public Response signOut(@Context SecurityContext security) throws IOException {
        sessions.signOut(sessionOf(security));
        return Response.noContent()
                .header(HttpHeaders.SET_COOKIE, cookie.cleared())
                .build();
    }

    @POST
    @Path("session/password")
    @Operation(
            value = "Changes one's own password, which signs out everywhere else",
            role = Role.VIEWER,
            confined = true)
    public Response changePassword(
            @Context HttpServletRequest http, @Context SecurityContext security, @Small JsonNode json)
            throws IOException {
        Body body = new Body(json, "current", "password");
        String current = Objects.toString(body.optionalText("current"), "");
        return begun(sessions.changePassword(sessionOf(security), current, body.text("password"), address(http)));
    }

    private Response begun(Sessions.Begun begun) {
        Session session = begun.session();
        return reply(
                        session.user().name(),
                        session.user().role(),
                        session.user().workspace(),
                        session)
                .header(HttpHeaders.SET_COOKIE, cookie.holding(begun.secret()))
                .build();
    }

    private static Response.ResponseBuilder reply(
            String name, Role role, @Nullable String workspace, @Nullable Session session) {
        ObjectNode reply = Json.object();
        reply.putObject("user").put("name", name).put("role", role.label()).put("workspace", workspace);
        return Response.ok(reply.put("csrfToken", session == null ? null : session.csrfToken()))
                .header(HttpHeaders.CACHE_CONTROL, "no-store");
    }

    private static Session sessionOf(SecurityContext security) {
        return Caller.of(security)
                .session()
                .orElseThrow(() -> ProblemException.badRequest("A token has no session and no password."));
    }

    private static InetAddress address(HttpServletRequest http) throws IOException {
        return InetAddress.getByName(http.getRemoteAddr());
    }
}
