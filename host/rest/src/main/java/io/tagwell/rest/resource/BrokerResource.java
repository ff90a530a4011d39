package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.broker.BrokerControl;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.Required;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;

/** The built-in broker. A client ID is a query parameter, since it may hold any character. */
@Path("/api/broker")
@Produces(MediaType.APPLICATION_JSON)
public final class BrokerResource {
    private static final int MAX_LIMIT = 1000;

    private final Hub hub;

    @Inject
    public BrokerResource(Hub hub) {
        this.hub = hub;
    }

    @GET
    @Operation(value = "Shows the built-in broker's verdict, listeners and counters", role = Role.VIEWER)
    public JsonNode status() throws IOException {
        return StatusJson.broker(hub, brokerOf(hub).status());
    }

    @GET
    @Path("clients")
    @Operation(value = "Lists the connected MQTT clients", role = Role.VIEWER)
    public JsonNode clients(
            @QueryParam("search") @DefaultValue("") String search,
            @QueryParam("after") @DefaultValue("") String after,
            @QueryParam("limit") @DefaultValue("50") int limit)
            throws IOException {
        Parameters.checkLimit(limit, MAX_LIMIT);
        return page(
                "clients",
                brokerOf(hub).clients(new BrokerControl.Query(search, after, limit + 1)),
                limit,
                client -> row(client.clientId(), client.owner(), client.subscriptions(), client.waiting())
                        .put("address", client.address())
                        .put("protocol", client.protocol())
                        .put("connected", client.connected().toString())
                        .put("sessionExpiry", client.sessionExpiry().toSeconds()));
    }

    @GET
    @Path("sessions-away")
    @Operation(
            value = "Lists the saved sessions whose device is not connected, with what waits for each",
            role = Role.VIEWER)
    public JsonNode sessionsAway(
            @QueryParam("search") @DefaultValue("") String search,
            @QueryParam("after") @DefaultValue("") String after,
            @QueryParam("limit") @DefaultValue("50") int limit)
            throws IOException {
        Parameters.checkLimit(limit, MAX_LIMIT);
        return page(
                "sessions",
                brokerOf(hub).sessionsAway(new BrokerControl.Query(search, after, limit + 1)),
                limit,
                session -> row(session.clientId(), session.owner(), session.subscriptions(), session.waiting())
                        .put("since", session.since().toString())
                        .put("expires", session.expires().toString())
                        .put("missed", session.missed()));
    }

    /** @param found has one row past the limit if more follow */
    private static <T> JsonNode page(String name, BrokerControl.Page<T> found, int limit, Function<T, ObjectNode> row) {
        ObjectNode json = Json.object();
        ArrayNode rows = json.putArray(name)
                .addAll(found.rows().stream().limit(limit).map(row).toList());
        return json.put("total", found.total())
                .set("next", found.rows().size() > limit ? rows.get(limit - 1).get("clientId") : null);
    }

    private static ObjectNode row(
            String clientId, BrokerControl.Owner owner, List<String> subscriptions, long waiting) {
        ObjectNode row = Json.object()
                .put("clientId", clientId)
                .put("apiClient", owner.apiClient())
                .put("workspace", owner.workspace());
        subscriptions.forEach(row.putArray("subscriptions")::add);
        return row.put("waiting", waiting);
    }

    @POST
    @Path("clients/disconnect")
    @Operation(
            value = "Closes an MQTT client's connection, and leaves its saved session",
            status = 204,
            role = Role.ENGINEER)
    public void disconnect(@QueryParam("clientId") @Required String clientId, @Context SecurityContext caller)
            throws IOException {
        if (!brokerOf(hub).disconnect(clientId)) {
            throw ProblemException.notFound("No client with this ID is connected.");
        }
        new Audit(hub.events(), caller).add("broker", "disconnected '" + clientId + "'");
    }

    @DELETE
    @Path("sessions")
    @Operation(value = "Ends an MQTT session, with all that waits for it", status = 204, role = Role.ENGINEER)
    public void discard(@QueryParam("clientId") @Required String clientId, @Context SecurityContext caller)
            throws IOException {
        if (!brokerOf(hub).discard(clientId)) {
            throw ProblemException.notFound("No session has this client ID.");
        }
        new Audit(hub.events(), caller).add("broker", "discarded the session of '" + clientId + "'");
    }

    private static BrokerControl brokerOf(Hub hub) {
        return hub.broker().orElseThrow(() -> new ProblemException(503, "The broker is starting."));
    }
}
