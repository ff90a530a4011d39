package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.csv.BadFileException;
import io.tagwell.engine.csv.CsvOptions;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.transfer.Imports;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.Parameters;
import io.tagwell.rest.http.ProblemException;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@Path("/api/history/import")
@Produces(MediaType.APPLICATION_JSON)
public final class ImportResource {
    private final Hub hub;

    @Inject
    public ImportResource(Hub hub) {
        this.hub = hub;
    }

    @POST
    @Operation(value = "Takes the body, a CSV file, into history: all of it or nothing", role = Role.ENGINEER)
    public Imports.Result importFile(
            @Context SecurityContext caller,
            @QueryParam("topic") @Nullable String topic,
            @QueryParam("timeZone") @Nullable String timeZone,
            @QueryParam("dateFormat") @Nullable String dateFormat,
            @QueryParam("encoding") @Nullable String encoding,
            @QueryParam("decimal") CsvOptions.@Nullable DecimalMark decimal,
            InputStream body)
            throws IOException {
        Imports.Result result;
        try {
            CsvOptions options =
                    new CsvOptions(zone(given(timeZone)), given(dateFormat), charset(given(encoding)), decimal);
            result = hub.engine().imports().run(body, given(topic), options);
        } catch (BadFileException e) {
            throw new ProblemException(422, e.getMessage() + " Nothing was imported.");
        } finally {
            // A browser reads no reply before it has sent the whole body, so it would not learn why it was refused.
            body.transferTo(OutputStream.nullOutputStream());
        }
        List<String> topics = result.topics();
        new Audit(hub.events(), caller)
                .add(
                        topics.get(0),
                        String.format(Locale.ROOT, "imported %,d new samples", result.added())
                                + (topics.size() > 1 ? " into " + topics.size() + " topics" : ""));
        return result;
    }

    @GET
    @Operation(value = "Lists the imports that are under way, and how far each has come", role = Role.ENGINEER)
    public ObjectNode running() {
        ObjectNode reply = Json.object();
        ArrayNode imports = reply.putArray("imports");
        for (Imports.Progress each : hub.engine().imports().running()) {
            imports.add(Json.tree(each).put("phase", each.phase().name().toLowerCase(Locale.ROOT)));
        }
        return reply;
    }

    private @Nullable ZoneId zone(@Nullable String name) {
        return name != null
                ? Parameters.zone("timeZone", name)
                : hub.configuration().snapshot().settings().ingest().timeZone();
    }

    private static Charset charset(@Nullable String name) {
        try {
            return name == null ? StandardCharsets.UTF_8 : Charset.forName(name.replaceFirst("(?i)^latin-", "latin"));
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest("The encoding " + name + " is unknown. Examples are UTF-8, UTF-16LE,"
                    + " windows-1252 and Shift_JIS.");
        }
    }

    /** A form sends its empty boxes too. */
    private static @Nullable String given(@Nullable String parameter) {
        return parameter == null || parameter.isEmpty() ? null : parameter;
    }
}
