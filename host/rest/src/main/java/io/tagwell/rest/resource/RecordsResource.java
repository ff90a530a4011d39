package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.RecordEditor;
import io.tagwell.engine.context.ConnectionCheck;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.UriBuilder;
import java.io.IOException;
import java.net.URI;
import java.util.function.BiFunction;

/**
 * What sources, destinations and broker definitions have in common.
 *
 * @param <B> what a draft is bound to
 */
@Produces(MediaType.APPLICATION_JSON)
public abstract class RecordsResource<B> {
    private static final String DRAFT_ID = "draft";

    final RecordEditor<B> editor;
    private final String plural;
    private final String idKey;
    private final BiFunction<String, B, ConnectionCheck> checker;

    RecordsResource(
            String plural,
            String idKey,
            RecordEditor<B> editor,
            BiFunction<String, B, ConnectionCheck> checker,
            SecurityContext caller) {
        this.plural = plural;
        this.idKey = idKey;
        this.editor = Caller.of(caller).has(Role.ADMINISTRATOR) ? editor : editor.restricted();
        this.checker = checker;
    }

    @GET
    @Operation(value = "Lists the records, with their secrets masked", role = Role.VIEWER)
    public JsonNode list() {
        return Json.object().set(plural, editor.list());
    }

    @GET
    @Path("{id}")
    @Operation(value = "Shows a record, with its secrets masked", role = Role.VIEWER, versioned = true)
    public Response get(@PathParam("id") String id) {
        return Versions.reply(editor.read(id));
    }

    @POST
    @Operation(value = "Adds a record and puts it in force", status = 201, role = Role.ENGINEER)
    public Response create(JsonNode body) throws IOException {
        ObjectNode created = editor.create(body);
        URI location = UriBuilder.fromPath("/api/{plural}/{id}")
                .build(plural, created.path(idKey).asText());
        return Response.created(location).entity(created).build();
    }

    @POST
    @Path("check")
    @Operation(value = "Tries the connection of a record that is not saved", role = Role.ENGINEER, audited = false)
    public JsonNode checkDraft(JsonNode body) {
        return result(checker.apply(DRAFT_ID, editor.draft(null, body)));
    }

    @POST
    @Path("{id}/check")
    @Operation(
            value = "Tries a record's connection as it is saved, or with the changes in the body",
            role = Role.ENGINEER,
            audited = false)
    public JsonNode check(@PathParam("id") String id, JsonNode body) {
        return result(checker.apply(id, editor.draft(id, body.isMissingNode() ? null : body)));
    }

    private static JsonNode result(ConnectionCheck check) {
        return Json.object().put("ok", check.error() == null).setAll(Json.tree(check));
    }
}
