package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.broker.BrokerStatus;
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
import java.io.IOException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** The state of the whole hub, as the status route and the live stream give it. */
final class StatusJson {
    private final Hub hub;
    private final Engine engine;
    private final Launch launch;
    private final ListenerState listener;

    StatusJson(Hub hub, Launch launch, ListenerState listener) {
        this.hub = hub;
        this.engine = hub.engine();
        this.launch = launch;
        this.listener = listener;
    }

    JsonNode now() throws IOException {
        ObjectNode status = Json.object();
        status.set("host", host());
        status.set(
                "broker",
                hub.broker().isEmpty()
                        ? null
                        : broker(hub, hub.broker().orElseThrow().status()));
        status.set(
                "historian",
                Json.tree(engine.historian().stats())
                        .put("error", engine.historian().fault().orElse(null))
                        .setAll(Json.tree(engine.stores().status())));
        status.putArray("sources")
                .addAll(engine.sources().status().stream()
                        .map(StatusJson::source)
                        .toList());
        status.putArray("destinations")
                .addAll(engine.deliveries().status().stream()
                        .map(StatusJson::destination)
                        .toList());
        status.putArray("decoders")
                .addAll(engine.decoders().status().stream()
                        .map(StatusJson::decoder)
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

    static ObjectNode broker(Hub hub, BrokerStatus status) throws IOException {
        BrokerStatus.Load load = status.load();
        ObjectNode json = Json.object()
                .put("verdict", status.verdict().label())
                .put("summary", status.summary())
                .put("warning", status.warning())
                .put(
                        "publicHost",
                        hub.configuration().snapshot().settings().broker().publicHost())
                .put("certificateExpires", Objects.toString(status.certificateExpires(), null))
                .put("clients", load.clients())
                .put("maxClients", load.maxClients())
                .put("sessionsAway", load.sessionsAway())
                .put("retainedMessages", load.retainedMessages())
                .put("retainedBytes", load.retainedBytes());
        json.putArray("listeners")
                .addAll(status.listeners().stream().map(Json::tree).toList());
        json.set("signIns", Json.tree(hub.access().signIns()));
        ObjectNode counters = json.putObject("counters");
        load.counters().forEach((counter, count) -> {
            String family = camelCase(counter.family().name());
            if (counter.reason().isEmpty()) {
                counters.put(family, count);
            } else {
                counters.withObjectProperty(family).put(camelCase(counter.reason()), count);
            }
        });
        return json;
    }

    private static String camelCase(String words) {
        return Pattern.compile("_(.)")
                .matcher(words.toLowerCase(Locale.ROOT))
                .replaceAll(next -> next.group(1).toUpperCase(Locale.ROOT));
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
