package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.api.mqtt.TopicFilter;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.config.Versioned;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.model.World;
import io.tagwell.engine.model.WorldId;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.engine.model.compile.WorldCompiler;
import io.tagwell.engine.model.live.ModelFiles;
import io.tagwell.engine.model.live.ModelText;
import io.tagwell.engine.model.live.Models;
import io.tagwell.engine.model.view.KnownInstances;
import io.tagwell.engine.model.view.Proposal;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Page;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.Required;
import io.tagwell.runtime.settings.Problem;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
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
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The worlds and their files. A world is {@code <branch>/<domain>}, so it has a slash and no other route does. */
@Path("/api/model")
@Produces(MediaType.APPLICATION_JSON)
public final class ModelResource {
    private static final String WORLD = "{world: .+}";

    private final Hub hub;
    private final Models models;
    private final ModelFiles files;

    @Inject
    public ModelResource(Hub hub) {
        this.hub = hub;
        models = hub.engine().models();
        files = hub.modelFiles();
    }

    @GET
    @Operation(
            value = "Lists the worlds, with the generation in force and the faults of their files",
            role = Role.VIEWER)
    public JsonNode list() throws IOException {
        Map<WorldId, List<Problem>> faults = files.faults();
        Set<WorldId> ids = new TreeSet<>(faults.keySet());
        models.inForce().forEach(change -> ids.add(change.world()));
        ObjectNode reply = Json.object();
        ArrayNode worlds = reply.putArray("worlds");
        for (WorldId id : ids) {
            worlds.add(summary(id, faults.getOrDefault(id, List.of())));
        }
        return reply;
    }

    private ObjectNode summary(WorldId id, List<Problem> faults) throws IOException {
        Optional<World> world = models.current(id);
        ObjectNode summary = Json.object()
                .put("branch", id.branch())
                .put("domain", id.domain())
                .put("file", id.equals(WorldId.SPARKPLUG) ? null : id.file())
                .put("generation", world.map(World::generation).orElse(null))
                .put(
                        "since",
                        world.flatMap(any -> models.changeAt(id, Long.MAX_VALUE))
                                .map(change -> Json.time(change.timeMicros()))
                                .orElse(null))
                .put("types", world.map(any -> any.types().size()).orElse(0))
                .put("listedInstances", world.map(any -> any.listed().size()).orElse(0))
                .put("patterns", world.map(any -> any.patterns().size()).orElse(0));
        ArrayNode list = summary.putArray("faults");
        faults.forEach(fault -> list.addObject().put("path", fault.path()).put("detail", fault.message()));
        return summary;
    }

    @GET
    @Path(WORLD)
    @Operation(
            value =
                    "Shows the model of the world <branch>/<domain> as its file has it; with raw=true, the text as it is",
            role = Role.VIEWER,
            versioned = true)
    public Response get(@PathParam("world") String world, @QueryParam("raw") @DefaultValue("false") boolean raw)
            throws IOException, FaultyModelException {
        WorldId id = id(world);
        byte[] text = (id.equals(WorldId.SPARKPLUG) ? models.text(id) : files.read(id)).orElseThrow(() -> missing(id));
        String version = Versioned.versionOf(text);
        if (!raw) {
            return Versions.ok(ModelText.parse(text), version).build();
        }
        ModelText.checkSize(text);
        return Versions.ok(text, version).type("text/plain;charset=utf-8").build();
    }

    @PUT
    @Path(WORLD)
    @Operation(
            value = "Creates or replaces a world's file with the body, and puts it in force. A faulty one is 422",
            role = Role.ENGINEER,
            versioned = true)
    public Response put(
            @PathParam("world") String world,
            InputStream body,
            @Context SecurityContext caller,
            @Context Request request)
            throws IOException, FaultyModelException {
        WorldId id = editable(world);
        byte[] text = body.readNBytes(ModelText.MAX_BYTES + 1);
        long generation = files.write(id, text, Versions.of(request)).generation();
        new Audit(hub.events(), caller).add(Events.HUB, "saved the model " + id + " as generation " + generation);
        return Versions.ok(summary(id, List.of()), Versioned.versionOf(text)).build();
    }

    @DELETE
    @Path(WORLD)
    @Operation(value = "Deletes a world's file, which ends it", status = 204, role = Role.ENGINEER, versioned = true)
    public void delete(@PathParam("world") String world, @Context SecurityContext caller, @Context Request request)
            throws IOException {
        WorldId id = editable(world);
        if (!files.delete(id, Versions.of(request))) {
            throw missing(id);
        }
        new Audit(hub.events(), caller).add(Events.HUB, "deleted the model " + id);
    }

    @GET
    @Path("types")
    @Operation(
            value = "Shows the compiled types of a world, each column with where its cells come from",
            role = Role.VIEWER)
    public Json.Streamed types(
            @QueryParam("branch") @DefaultValue(WorldId.DEFAULT_BRANCH) String branch,
            @QueryParam("domain") @DefaultValue(WorldId.DEFAULT_DOMAIN) String domain)
            throws IOException {
        return ModelJson.types(inForce(branch, domain));
    }

    @GET
    @Path("instances")
    @Operation(
            value = "Lists a world's instances, listed and made by patterns, with their current values",
            role = Role.VIEWER)
    public Json.Streamed instances(
            @QueryParam("branch") @DefaultValue(WorldId.DEFAULT_BRANCH) String branch,
            @QueryParam("domain") @DefaultValue(WorldId.DEFAULT_DOMAIN) String domain,
            @QueryParam("type") @Nullable String type,
            @QueryParam("uri") @Nullable String uri,
            @QueryParam("after") @DefaultValue("") String after,
            @QueryParam("limit") @DefaultValue("1000") int limit)
            throws IOException {
        Parameters.checkLimit(limit, Page.MAX_LIMIT);
        World world = inForce(branch, domain);
        if (type != null && world.type(type) == null) {
            throw ProblemException.notFound("The world " + world.id() + " has no type " + type + ".");
        }
        KnownInstances known = new KnownInstances(world, hub.engine().series());
        List<KnownInstances.Entry> entries;
        try {
            entries = known.page(
                    instance -> (type == null || instance.type().isA(type))
                            && (uri == null || instance.uri().equals(uri)),
                    after,
                    limit + 1);
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest("The parameter after must be the next of an earlier page.");
        }
        return Page.of(entries, limit, KnownInstances.Entry::place)
                .as("instances", (json, entry) -> ModelJson.writeInstance(json, entry.instance(), known));
    }

    @GET
    @Path("proposal")
    @Operation(
            value = "Proposes a type and a pattern from the fields seen under a topic filter. Changes nothing",
            role = Role.VIEWER)
    public Proposal proposal(
            @QueryParam("filter") @Required TopicFilter filter, @QueryParam("type") @Nullable String type)
            throws IOException, FaultyModelException {
        Proposal proposal = Proposal.of(hub.engine().series(), filter, type)
                .orElseThrow(() -> ProblemException.notFound("No topic under " + filter + " has a value yet."));
        // Only a type URI that the caller chose can be at fault.
        WorldCompiler.compile(new WorldId(WorldId.DEFAULT_BRANCH, WorldId.DEFAULT_DOMAIN), 0, proposal.model());
        return proposal;
    }

    private World inForce(String branch, String domain) throws IOException {
        WorldId id = named(() -> new WorldId(branch, domain));
        return models.current(id).orElseThrow(() -> missing(id));
    }

    private static WorldId editable(String world) {
        WorldId id = id(world);
        if (id.equals(WorldId.SPARKPLUG)) {
            throw new ProblemException(409, "Sparkplug births fill the world " + id + ", so it cannot be edited.");
        }
        return id;
    }

    private static WorldId id(String world) {
        return named(() -> WorldId.parse(world));
    }

    private static WorldId named(Supplier<WorldId> name) {
        try {
            return name.get();
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest(e.getMessage() + ".");
        }
    }

    private static ProblemException missing(WorldId id) {
        return ProblemException.notFound("There is no world " + id + ". GET /api/model lists them, and their faults.");
    }
}
