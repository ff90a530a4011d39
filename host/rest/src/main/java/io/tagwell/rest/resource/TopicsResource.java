package io.tagwell.rest.resource;

import com.fasterxml.jackson.core.JsonGenerator;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.history.Cleanup;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.records.StoredMessage;
import io.tagwell.engine.series.CurrentValue;
import io.tagwell.engine.series.Series;
import io.tagwell.engine.series.Topic;
import io.tagwell.engine.series.TopicTree;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Page;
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
import java.util.Map;
import org.jspecify.annotations.Nullable;

@Path("/api/topics")
@Produces(MediaType.APPLICATION_JSON)
public final class TopicsResource {
    private static final int MAX_LIMIT = 100_000;

    private final Hub hub;

    @Inject
    public TopicsResource(Hub hub) {
        this.hub = hub;
    }

    @GET
    @Operation(
            value = "Lists topics by name, with their current values",
            clients = true,
            role = Role.VIEWER,
            confined = true)
    public Json.Streamed list(
            @Context SecurityContext security,
            @QueryParam("filter") @DefaultValue("#") TopicFilter filter,
            @QueryParam("after") @DefaultValue("") String after,
            @QueryParam("limit") @DefaultValue("1000") int limit)
            throws IOException {
        Parameters.checkLimit(limit, MAX_LIMIT);
        Caller caller = Caller.of(security);
        List<Topic> topics = hub.engine()
                .series()
                .topics(filter, after)
                .filter(topic -> caller.mayRead(topic.name()))
                .filter(Topic::hasValue)
                .limit(limit + 1L)
                .toList();
        return Page.of(topics, limit, Topic::name).as("topics", TopicsResource::write);
    }

    @GET
    @Path("tree")
    @Operation(
            value = "Lists the children of a branch, or the topics whose path holds a text",
            clients = true,
            role = Role.VIEWER,
            confined = true)
    public Record tree(
            @Context SecurityContext security,
            @QueryParam("branch") @Nullable String branch,
            @QueryParam("search") @DefaultValue("") String search,
            @QueryParam("after") @Nullable String after,
            @QueryParam("limit") @DefaultValue("1000") int limit)
            throws IOException {
        Parameters.checkLimit(limit, MAX_LIMIT);
        TopicTree tree = new TopicTree(hub.engine().series(), Caller.of(security)::mayRead);
        return search.isEmpty() ? tree.children(branch, after, limit) : tree.search(branch, search, after, limit);
    }

    @GET
    @Path("payload")
    @Operation(value = "Shows a topic's latest message as it came", clients = true, role = Role.VIEWER, confined = true)
    public Json.Streamed payload(@Context SecurityContext security, @QueryParam("topic") @Required String name)
            throws IOException {
        Caller.of(security).checkRead(name);
        StoredMessage latest = hub.engine()
                .router()
                .latestMessage(find(name))
                .orElseThrow(() -> ProblemException.notFound("The hub holds no message of " + name + "."));
        return json -> {
            json.writeStartObject();
            json.writeStringField("time", Json.time(latest.arrivalMicros()));
            Json.writePayload(json, "payload", latest.message().payload());
            json.writeNumberField("payloadBytes", latest.message().payload().length);
            json.writeStringField("origin", latest.origin().toString());
            json.writeEndObject();
        };
    }

    private Topic find(String name) throws IOException {
        return SeriesChoice.topic(hub.engine().series(), name);
    }

    @DELETE
    @Operation(
            value = "Hides a topic, and deletes its history after 7 days",
            status = 204,
            role = Role.ENGINEER,
            confined = true)
    public void delete(@QueryParam("topic") @Required String name, @Context SecurityContext caller) throws IOException {
        Caller.of(caller).checkRead(name);
        hub.engine().cleanup().delete(find(name));
        new Audit(hub.events(), caller).add(name, "deleted the topic");
    }

    @GET
    @Path("deleted")
    @Operation(value = "Lists the deleted topics that can still be restored", role = Role.VIEWER, confined = true)
    public Map<String, List<Cleanup.DeletedTopic>> deleted(@Context SecurityContext security) throws IOException {
        Caller caller = Caller.of(security);
        return Map.of(
                "topics",
                hub.engine().cleanup().deleted().stream()
                        .filter(deleted -> caller.mayRead(deleted.topic()))
                        .toList());
    }

    @POST
    @Path("restore")
    @Operation(
            value = "Brings a deleted topic back, with its history",
            status = 204,
            role = Role.ENGINEER,
            confined = true)
    public void restore(@QueryParam("topic") @Required String name, @Context SecurityContext caller)
            throws IOException {
        Caller.of(caller).checkRead(name);
        if (hub.engine().cleanup().restore(name)) {
            new Audit(hub.events(), caller).add(name, "restored the topic");
        } else if (hub.engine().series().topic(name) == null) {
            throw ProblemException.notFound(
                    "No topic " + name + " was deleted in the last " + Cleanup.GRACE.toDays() + " days.");
        }
    }

    private static void write(JsonGenerator json, Topic topic) throws IOException {
        json.writeStringField("topic", topic.name());
        json.writeObjectFieldStart("fields");
        for (Series series : topic.series()) {
            CurrentValue current = series.current();
            CurrentValue imported = series.imported();
            if (current != null) {
                json.writeFieldName(series.field());
                Json.writeSample(json, current.timeMicros(), current.value(), current.quality());
            } else if (imported != null) {
                json.writeObjectFieldStart(series.field());
                Json.writeSampleFields(json, imported.timeMicros(), imported.value(), imported.quality());
                json.writeBooleanField("imported", true);
                json.writeEndObject();
            }
        }
        json.writeEndObject();
    }
}
