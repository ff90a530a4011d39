package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.plugins.Plugins;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.launcher.service.Deployment.PluginBundle;
import io.tagwell.launcher.service.Deployment.RefusedException;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import jakarta.inject.Inject;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.Part;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

@Path("/api/bundles")
@Produces(MediaType.APPLICATION_JSON)
public final class BundlesResource {
    private static final String SUBJECT = "bundles";

    private final Deployment deployment;
    private final Plugins plugins;
    private final Audit audit;

    @Inject
    public BundlesResource(Hub hub, Deployment deployment, @Context SecurityContext caller) {
        this.deployment = deployment;
        plugins = hub.plugins();
        audit = new Audit(hub.events(), caller);
    }

    @GET
    @Operation("Lists the plugin bundles, and the jars that were turned away")
    public JsonNode list() {
        ObjectNode reply = Json.object();
        reply.putArray("bundles")
                .addAll(deployment.bundles().stream().map(this::view).toList());
        return reply;
    }

    @POST
    @Operation(value = "Deploys a jar, sent as the body or as the one file of a multipart form", status = 201)
    public Response upload(@Context HttpServletRequest request, @Context HttpServletResponse reply, InputStream body)
            throws IOException {
        boolean form = Objects.toString(request.getContentType(), "")
                .toLowerCase(Locale.ROOT)
                .startsWith(MediaType.MULTIPART_FORM_DATA);
        try (InputStream jar = form ? onlyFile(request, reply) : body) {
            PluginBundle bundle = deployment.upload(jar);
            audit.add(SUBJECT, "uploaded " + bundle.symbolicName() + " " + bundle.version());
            return Response.status(201).entity(view(bundle)).build();
        } catch (RefusedException e) {
            throw new ProblemException(422, String.valueOf(e.getMessage()));
        }
    }

    @POST
    @Path("{symbolicName}/start")
    @Operation("Starts a bundle")
    public JsonNode start(@PathParam("symbolicName") String name) throws IOException, RefusedException {
        PluginBundle bundle = deployment.start(name).orElseThrow(() -> unknown(name));
        audit.add(SUBJECT, "started " + name);
        return view(bundle);
    }

    @POST
    @Path("{symbolicName}/stop")
    @Operation("Stops a bundle until it is started or replaced")
    public JsonNode stop(@PathParam("symbolicName") String name) throws IOException, RefusedException {
        PluginBundle bundle = deployment.stop(name).orElseThrow(() -> unknown(name));
        audit.add(SUBJECT, "stopped " + name);
        return view(bundle);
    }

    @DELETE
    @Path("{symbolicName}")
    @Operation(value = "Deletes a bundle's jar from deploy/, which brings back a shipped one", status = 204)
    public void delete(@PathParam("symbolicName") String name) throws IOException, RefusedException {
        if (!deployment.delete(name)) {
            throw unknown(name);
        }
        audit.add(SUBJECT, "deleted " + name);
    }

    private static InputStream onlyFile(HttpServletRequest request, HttpServletResponse reply) throws IOException {
        try {
            List<Part> files = request.getParts().stream()
                    .filter(part -> part.getSubmittedFileName() != null)
                    .toList();
            if (files.size() != 1) {
                throw ProblemException.badRequest("The form must have exactly one file.");
            }
            return files.get(0).getInputStream();
        } catch (ServletException | IllegalStateException e) {
            // Jetty drops the connection after a form that it could not parse.
            reply.setHeader("Connection", "close");
            throw ProblemException.badRequest("The multipart form is malformed, or past the limit of 256 MiB.");
        }
    }

    private static ProblemException unknown(String name) {
        return ProblemException.notFound("There is no bundle " + name + ".");
    }

    private ObjectNode view(PluginBundle bundle) {
        String state = switch (bundle.state()) {
            case ACTIVE -> "Active";
            case STOPPED -> "Stopped";
            case FAILED -> "Failed";
        };
        ObjectNode view = Json.object()
                .put("symbolicName", bundle.symbolicName())
                .put("version", bundle.version())
                .put("state", state)
                .put("file", bundle.file());
        ArrayNode types = view.putArray("types");
        plugins.typesOf(bundle.bundleId()).forEach(types::add);
        return view.put("error", bundle.error());
    }
}
