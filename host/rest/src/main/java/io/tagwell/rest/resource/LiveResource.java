package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.access.Namespace;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.routing.Tap;
import io.tagwell.engine.series.ValueWatch;
import io.tagwell.engine.threads.Deadline;
import io.tagwell.launcher.service.Launch;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.EventStream;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.ListenerState;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.Required;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

@Path("/api/live")
@Produces(EventStream.MEDIA_TYPE)
@Singleton
public final class LiveResource {
    private static final Logger LOG = LoggerFactory.getLogger(LiveResource.class);
    private static final int MAX_TOPICS = 200;
    private static final int MAX_INSTANCES = 200;
    private static final Duration STATUS_INTERVAL = Duration.ofSeconds(1);

    /** Each stream takes one of the server's threads, and together they must leave it enough. */
    private static final int MAX_VALUE_STREAMS = 100;

    /** The router shows every message to each of these. */
    private static final int MAX_MESSAGE_STREAMS = 16;

    private interface Session {
        void run(EventStream stream) throws IOException;
    }

    private final Hub hub;
    private final StatusJson status;
    private final ModelResource model;
    private final Semaphore valueStreams = new Semaphore(MAX_VALUE_STREAMS);
    private final Semaphore messageStreams = new Semaphore(MAX_MESSAGE_STREAMS);

    @Inject
    public LiveResource(Hub hub, Launch launch, ListenerState listener) {
        this.hub = hub;
        status = new StatusJson(hub, launch, listener);
        model = new ModelResource(hub);
    }

    @GET
    @Operation(
            value = "Streams current values as they change, a type's instances, and the status",
            role = Role.VIEWER,
            confined = true)
    public void values(
            @Context ContainerRequestContext request,
            @Context HttpServletRequest servlet,
            @QueryParam("topic") List<String> topics,
            @QueryParam("filter") @Nullable TopicFilter filter,
            @QueryParam("status") @DefaultValue("false") boolean withStatus,
            @QueryParam("instancesOf") @Nullable String type,
            @QueryParam("branch") @DefaultValue(WorldId.DEFAULT_BRANCH) String branch,
            @QueryParam("domain") @DefaultValue(WorldId.DEFAULT_DOMAIN) String domain,
            @QueryParam("after") @DefaultValue("") String after,
            @QueryParam("limit") @DefaultValue("50") int limit)
            throws IOException {
        Set<String> names = new LinkedHashSet<>(topics);
        boolean withValues = !names.isEmpty() || filter != null;
        if (!withValues && !withStatus && type == null) {
            throw ProblemException.badRequest("Give a topic, a filter, instancesOf or status=true.");
        }
        Parameters.checkLimit(limit, MAX_INSTANCES);
        if (names.size() > MAX_TOPICS) {
            throw ProblemException.badRequest("A stream takes up to " + MAX_TOPICS + " topics. Use a filter for more.");
        }
        Caller asking = Caller.of(request.getSecurityContext());
        if ((withStatus || type != null) && !asking.readsEverything()) {
            throw new ProblemException(
                    403, "The status and the model concern the whole hub, and you are confined to a workspace.");
        }
        names.forEach(asking::checkRead);
        ValueEvents values = new ValueEvents(
                new ValueWatch(hub.engine().series(), hub.engine().router()::position, names, filter));
        StatusEvents statuses = new StatusEvents();
        InstanceEvents instances = type == null
                ? null
                : new InstanceEvents(() -> model.instances(branch, domain, type, null, after, limit));
        serve(
                request,
                servlet,
                valueStreams,
                stream -> stream.run((to, caller) -> {
                    if (withValues) {
                        values.sendIfDue(to, caller);
                    }
                    // The caller may have been confined since.
                    if (withStatus && caller.readsEverything()) {
                        statuses.sendIfDue(to);
                    }
                    if (instances != null && caller.readsEverything()) {
                        instances.sendIfDue(to);
                    }
                    return false;
                }));
    }

    private final class StatusEvents {
        private Deadline due = Deadline.in(Duration.ZERO);

        void sendIfDue(EventStream stream) throws IOException {
            if (due.passed()) {
                due = Deadline.in(STATUS_INTERVAL);
                JsonNode now = status.now();
                stream.send("status", json -> json.writeTree(now));
            }
        }
    }

    @GET
    @Path("messages")
    @Operation(
            value = "Streams the messages that a subscriber of the built-in broker would get",
            role = Role.VIEWER,
            confined = true)
    public void messages(
            @Context ContainerRequestContext request,
            @Context HttpServletRequest servlet,
            @QueryParam("filter") @Required TopicFilter filter) {
        Caller first = Caller.of(request.getSecurityContext());
        serve(request, servlet, messageStreams, stream -> {
            try (Tap tap = hub.engine().router().tap(filter, visible(filter, first))) {
                stream.run((to, caller) -> {
                    tap.allow(visible(filter, caller));
                    return send(tap.take(), to);
                });
            }
        });
    }

    private static Predicate<String> visible(TopicFilter filter, Caller caller) {
        boolean withErrors = Namespace.namesErrors(filter);
        return topic -> (withErrors || !Namespace.isErrors(topic)) && caller.mayRead(topic);
    }

    private static boolean send(Tap.Taken taken, EventStream stream) throws IOException {
        for (Tap.Seen message : taken.messages()) {
            stream.send("message", json -> {
                json.writeStartObject();
                json.writeStringField("time", Json.time(message.arrivalMicros()));
                json.writeStringField("topic", message.topic());
                Json.writePayload(json, "payload", message.payload());
                json.writeNumberField("payloadBytes", message.payloadBytes());
                json.writeEndObject();
            });
        }
        if (taken.skipped() > 0) {
            stream.send("skipped", json -> json.writeTree(Json.object().put("count", taken.skipped())));
        }
        return !taken.messages().isEmpty();
    }

    /** Writes past Jersey, which holds back the start of a reply even when it is flushed. */
    private static void serve(
            ContainerRequestContext request, HttpServletRequest servlet, Semaphore places, Session session) {
        if (request.getMethod().equals(HttpMethod.HEAD)) {
            return;
        }
        if (!places.tryAcquire()) {
            throw new ProblemException(503, "The hub has as many live streams of this kind as it serves.");
        }
        try {
            session.run(new EventStream(servlet, Caller.of(request.getSecurityContext())));
        } catch (IOException e) {
            LOG.debug("A live stream has ended", e);
        } finally {
            places.release();
        }
    }
}
