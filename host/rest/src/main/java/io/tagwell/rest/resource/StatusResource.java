package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.decoders.DecoderStatus;
import io.tagwell.engine.delivery.DestinationStatus;
import io.tagwell.engine.delivery.lanes.SubscriptionStatus;
import io.tagwell.engine.delivery.store.Span;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.plugins.Condition;
import io.tagwell.engine.series.SeriesDictionary;
import io.tagwell.engine.sources.SourceStatus;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.ListenerState;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

@Path("/api/status")
@Produces(MediaType.APPLICATION_JSON)
public final class StatusResource {
    private final Hub hub;
    private final Engine engine;
    private final Launch launch;
    private final ListenerState listener;

    @Inject
    public StatusResource(Hub hub, Launch launch, ListenerState listener) {
        this.hub = hub;
        this.engine = hub.engine();
        this.launch = launch;
        this.listener = listener;
    }

    @GET
    @Operation(value = "Shows the state of the hub, its sources, destinations and decoders", role = Role.VIEWER)
    public JsonNode status() throws IOException {
        ObjectNode status = Json.object();
        status.set("host", host());
        status.set("broker", hub.broker().isEmpty() ? null : BrokerResource.describe(hub));
        status.set(
                "historian",
                Json.tree(engine.historian().stats())
                        .put("error", engine.historian().fault().orElse(null))
                        .setAll(Json.tree(engine.stores().status())));
        status.putArray("sources")
                .addAll(engine.sources().status().stream()
                        .map(StatusResource::source)
                        .toList());
        status.putArray("destinations")
                .addAll(engine.deliveries().status().stream()
                        .map(StatusResource::destination)
                        .toList());
        status.putArray("decoders")
                .addAll(engine.decoders().status().stream()
                        .map(StatusResource::decoder)
                        .toList());
        return status;
    }

    private ObjectNode host() throws IOException {
        ObjectNode host = Json.object()
                .put("id", hub.identity().id())
                .put("name", hub.identity().name())
                .put("version", launch.version())
                .put("started", hub.started().truncatedTo(ChronoUnit.MILLIS).toString())
                .put("obstacle", engine.ingest().admission().obstacle().orElse(null));
        host.set(
                "restored",
                engine.restored()
                        .map(backup -> Json.object()
                                .put("taken", backup.taken().toString())
                                .putPOJO("notes", backup.notes()))
                        .orElse(null));
        ArrayNode warnings = host.putArray("warnings");
        hub.warnings().forEach(warnings::add);
        listener.warnings().forEach(warnings::add);
        host.set("disk", Json.tree(engine.disk()));
        SeriesDictionary series = engine.series();
        host.set(
                "counts",
                Json.tree(engine.ingest().counts())
                        .put("topics", series.topicCount())
                        .put("series", series.seriesCount()));
        return host;
    }

    private static ObjectNode source(SourceStatus source) {
        ObjectNode entry = entry(source.id(), source.name(), source.type(), source.condition(), source.warnings());
        entry.put("received", source.received());
        ObjectNode counters = entry.putObject("counters");
        source.counters().forEach(counters::put);
        return entry;
    }

    private static ObjectNode destination(DestinationStatus destination) {
        ObjectNode entry = entry(
                        destination.id(),
                        destination.name(),
                        destination.type(),
                        destination.condition(),
                        destination.warnings())
                .put("backlog", destination.backlog())
                .put("backlogAge", Json.seconds(destination.backlogAge()))
                .put("lastDelivery", Objects.toString(destination.lastDelivery(), null))
                .put("deliveredRows", destination.deliveredRows())
                .put("heldRows", destination.heldRows())
                .put("deadLetters", destination.deadLetters())
                .put("droppedBatches", destination.dropped());
        ArrayNode subscriptions = entry.putArray("subscriptions");
        for (SubscriptionStatus subscription : destination.subscriptions()) {
            Span gap = subscription.gap();
            subscriptions
                    .addObject()
                    .put("name", subscription.name())
                    .put("orphaned", subscription.orphaned())
                    .put("error", subscription.error())
                    .put("heldRows", subscription.heldRows())
                    .put("backlog", subscription.backlog())
                    .put("backlogAge", Json.seconds(subscription.backlogAge()))
                    .put("deadLetters", subscription.deadLetters())
                    .put("droppedBatches", subscription.dropped())
                    .set(
                            "gap",
                            gap == null
                                    ? null
                                    : Json.object()
                                            .put("subscriptionName", subscription.name())
                                            .put("from", Json.time(gap.fromMicros()))
                                            .put("to", Json.time(gap.toMicros())));
        }
        return entry;
    }

    private static ObjectNode decoder(DecoderStatus decoder) {
        return withCondition(Json.object().put("format", decoder.format()), decoder.condition())
                .put("backlog", decoder.backlog())
                .putPOJO("counters", decoder.counters());
    }

    private static ObjectNode entry(String id, String name, String type, Condition condition, List<String> warnings) {
        ObjectNode entry =
                withCondition(Json.object().put("id", id).put("name", name).put("type", type), condition);
        ArrayNode list = entry.putArray("warnings");
        warnings.forEach(list::add);
        return entry;
    }

    private static ObjectNode withCondition(ObjectNode entry, Condition condition) {
        return entry.put("status", condition.status().label()).put("error", condition.error());
    }
}
