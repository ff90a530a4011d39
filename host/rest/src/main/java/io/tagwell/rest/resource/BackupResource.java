package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Backup;
import io.tagwell.engine.hub.Hub;
import io.tagwell.launcher.service.BackupWriter;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

@Path("/api")
public final class BackupResource {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);

    private final Hub hub;

    @Inject
    public BackupResource(Hub hub) {
        this.hub = hub;
    }

    @GET
    @Path("backup")
    @Produces("application/zip")
    @Operation("Streams a backup of the whole hub, secrets included")
    public Response backup(@Context SecurityContext security, @Context HttpServletResponse reply) {
        StreamingOutput body = out -> {
            // First: even a backup that breaks off has given secrets away.
            new Audit(hub.events(), security).add(Events.HUB, "began a backup");
            try {
                write(out);
            } catch (IOException | RuntimeException e) {
                hub.events().error(Events.HUB, "A backup failed: " + e);
                throw e;
            }
        };
        return Response.ok(Downloads.wholeOrBroken(reply, body))
                .header(
                        HttpHeaders.CONTENT_DISPOSITION,
                        "attachment; filename=tagwell-" + STAMP.format(Instant.now()) + ".zip")
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    private void write(OutputStream out) throws IOException {
        try (Backup backup = hub.backup();
                BackupWriter archive = new BackupWriter(out)) {
            for (Backup.Entry entry : backup.entries()) {
                try (InputStream content = entry.content().open()) {
                    archive.add(entry.name(), entry.modifiedMillis(), !entry.compressed(), content);
                }
            }
            archive.finish();
            backup.notes().forEach(note -> hub.events().warn(Events.HUB, note));
        }
    }

    @POST
    @Path("resume")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation("Starts the sources and destinations of a restored hub")
    public JsonNode resume(@Context SecurityContext security) throws IOException {
        boolean resumed = hub.resume();
        if (resumed) {
            new Audit(hub.events(), security).add(Events.HUB, "resumed the restored hub");
        }
        return Json.object().put("resumed", resumed);
    }
}
