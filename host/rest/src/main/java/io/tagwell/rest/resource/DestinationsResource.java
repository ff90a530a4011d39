package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.config.DestinationConfig;
import io.tagwell.engine.config.Precondition;
import io.tagwell.engine.config.Versioned;
import io.tagwell.engine.delivery.Deliveries;
import io.tagwell.engine.delivery.DestinationStatus;
import io.tagwell.engine.delivery.Preview;
import io.tagwell.engine.delivery.lanes.SubscriptionStatus;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.runtime.row.BoundSubscription;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Collectors;

@Path("/api/destinations")
@Produces(MediaType.APPLICATION_JSON)
public final class DestinationsResource extends RecordsResource<DestinationConfig.Binding> {
    private static final int MAX_PREVIEW_ROWS = 1000;

    private final Deliveries deliveries;
    private final Audit audit;

    @Inject
    public DestinationsResource(Hub hub, @Context SecurityContext caller) {
        super(
                "destinations",
                "id",
                hub.configuration().destinations(),
                hub.engine().deliveries()::check,
                caller);
        deliveries = hub.engine().deliveries();
        audit = new Audit(hub.events(), caller);
    }

    @PUT
    @Path("{id}")
    @Operation(
            value = "Replaces a destination; dropping a subscription that has a backlog needs discard",
            role = Role.ENGINEER,
            versioned = true)
    public Response replace(
            @PathParam("id") String id,
            @QueryParam("discard") @DefaultValue("false") boolean discard,
            JsonNode body,
            @Context Request request)
            throws IOException {
        Precondition precondition = Versions.of(request);
        Predicate<String> leftOut = leftOutOf(id, body);
        List<SubscriptionStatus> dropped = subscriptions(id).stream()
                .filter(subscription -> !subscription.orphaned() && leftOut.test(subscription.name()))
                .toList();
        if (!discard) {
            refuseToLose(id, dropped, precondition);
        }
        Versioned replaced = editor.replace(id, body, precondition);
        if (discard) {
            discard(
                    id,
                    name -> dropped.stream()
                            .anyMatch(subscription -> subscription.name().equals(name)));
        }
        return Versions.reply(replaced);
    }

    @DELETE
    @Path("{id}")
    @Operation(
            value = "Deletes a destination; one that has a backlog or dead letters needs discard",
            status = 204,
            role = Role.ENGINEER,
            versioned = true)
    public void delete(
            @PathParam("id") String id,
            @QueryParam("discard") @DefaultValue("false") boolean discard,
            @Context Request request)
            throws IOException {
        Precondition precondition = Versions.of(request);
        List<SubscriptionStatus> subscriptions = subscriptions(id);
        if (!discard) {
            refuseToLose(id, subscriptions, precondition);
        }
        try {
            editor.delete(id, precondition);
        } catch (ConfigException.NotFound e) {
            // Its record may have vanished from the file and left a backlog.
            if (subscriptions.isEmpty()) {
                throw e;
            }
            precondition.check(null);
        }
        if (discard) {
            discard(id, name -> true);
        }
    }

    @DELETE
    @Path("{id}/orphans/{subscription}")
    @Operation(
            value = "Discards the backlog and dead letters of a subscription that has left the configuration",
            status = 204,
            role = Role.ENGINEER)
    public void discardOrphan(@PathParam("id") String id, @PathParam("subscription") String name) throws IOException {
        if (discard(id, name::equals) == 0) {
            throw ProblemException.notFound(id + " has no backlog left by a subscription named " + name + ".");
        }
    }

    @POST
    @Path("{id}/orphans/{subscription}/give")
    @Operation(
            value = "Gives an orphaned backlog to the destination and subscription in the body",
            status = 204,
            role = Role.ENGINEER)
    public void giveOrphan(@PathParam("id") String id, @PathParam("subscription") String name, JsonNode json)
            throws IOException {
        Body body = new Body(json, "destination", "subscription");
        String toId = body.text("destination");
        String toName = body.text("subscription");
        deliveries.giveOrphan(id, name, toId, toName);
        audit.add(id, "gave the backlog of " + name + " to " + toName + " of " + toId);
    }

    @POST
    @Path("preview")
    @Operation(
            value = "Shows what the subscriptions of a record that is not saved would send now, and sends nothing",
            role = Role.ENGINEER,
            audited = false)
    public JsonNode previewDraft(@QueryParam("limit") @DefaultValue("20") int limit, JsonNode body) throws IOException {
        return preview(editor.draft(null, body), limit);
    }

    @POST
    @Path("{id}/preview")
    @Operation(
            value = "Shows what a destination would send now, as it is saved or with the changes in the body",
            role = Role.ENGINEER,
            audited = false)
    public JsonNode preview(
            @PathParam("id") String id, @QueryParam("limit") @DefaultValue("20") int limit, JsonNode body)
            throws IOException {
        return preview(editor.draft(id, body.isMissingNode() ? null : body), limit);
    }

    private JsonNode preview(DestinationConfig.Binding draft, int limit) throws IOException {
        Parameters.checkLimit(limit, MAX_PREVIEW_ROWS);
        ObjectNode reply = Json.object();
        ArrayNode all = reply.putArray("subscriptions");
        for (BoundSubscription subscription : draft.subscriptions()) {
            Preview preview = deliveries.preview(subscription, limit);
            ObjectNode shown = all.addObject()
                    .put("name", preview.subscription())
                    .put("error", preview.error())
                    .put("instances", preview.instances());
            preview.warnings().forEach(shown.putArray("warnings")::add);
            ArrayNode rows = shown.putArray("rows");
            for (Preview.Entry entry : preview.rows()) {
                ObjectNode row =
                        rows.addObject().put("instanceUri", entry.instance()).put("held", entry.held());
                entry.addresses().forEach(row.putObject("addresses")::put);
                row.putRawValue("payload", new RawValue(Objects.requireNonNullElse(entry.json(), "null")));
            }
        }
        return reply;
    }

    private int discard(String id, Predicate<String> names) throws IOException {
        int discarded = deliveries.discardOrphans(id, names);
        if (discarded > 0) {
            audit.add(id, "discarded the backlog of " + discarded + " subscription(s)");
        }
        return discarded;
    }

    private List<SubscriptionStatus> subscriptions(String id) throws IOException {
        return deliveries.status(id).map(DestinationStatus::subscriptions).orElse(List.of());
    }

    /** The subscriptions that this body does not name. */
    private Predicate<String> leftOutOf(String id, JsonNode body) {
        try {
            List<BoundSubscription> kept = editor.draft(id, body).subscriptions();
            return name ->
                    kept.stream().noneMatch(subscription -> subscription.name().equals(name));
        } catch (ConfigException e) {
            // What cannot be bound is saved only if its config is unchanged. Otherwise saving says what is wrong.
            return name -> false;
        }
    }

    /** What arrives after this check is not lost either: it stays in the status as an orphan. */
    private void refuseToLose(String id, List<SubscriptionStatus> subscriptions, Precondition precondition) {
        String waiting = subscriptions.stream()
                .filter(each -> each.backlog() > 0 || each.heldRows() > 0 || each.deadLetters() > 0)
                .map(each -> each.name() + " (backlog " + each.backlog() + ", held rows " + each.heldRows()
                        + ", dead letters " + each.deadLetters() + ")")
                .collect(Collectors.joining(", "));
        if (!waiting.isEmpty()) {
            // Whoever has not seen another's new subscription is told of the change, and not invited to discard it.
            editor.version(id).ifPresent(precondition::check);
            throw new ProblemException(
                    409, "This would lose what waits for " + waiting + ". Add ?discard=true to give it up.");
        }
    }
}
