package io.tagwell.rest.resource;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.api.SetupException;
import io.tagwell.api.UnavailableException;
import io.tagwell.api.UnconfirmedException;
import io.tagwell.api.decoder.Command;
import io.tagwell.api.mqtt.SparkplugSettings;
import io.tagwell.api.value.Value;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.decoders.Decoders;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Json;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.Required;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

@Path("/api/sparkplug")
@Produces(MediaType.APPLICATION_JSON)
public final class SparkplugResource {
    private static final int AUDITED_CHARACTERS = 200;

    private final Decoders decoders;
    private final Audit audit;

    @Inject
    public SparkplugResource(Hub hub, @Context SecurityContext caller) {
        decoders = hub.engine().decoders();
        audit = new Audit(hub.events(), caller);
    }

    @GET
    @Path("nodes")
    @Operation(
            value = "Lists Sparkplug nodes and their devices, or gives the one at a topic with its metrics",
            role = Role.VIEWER)
    public Json.Streamed nodes(@QueryParam("topic") @Nullable String topic) throws IOException {
        try {
            String described =
                    decoders.describe(SparkplugSettings.FORMAT, topic).orElseThrow(() -> unknown(topic));
            return json -> json.writeRawValue(described);
        } catch (SetupException | UnavailableException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @DELETE
    @Path("nodes")
    @Operation(value = "Forgets a Sparkplug node with its devices, or one device, until it is born again", status = 204)
    public void forget(@QueryParam("topic") @Required String topic) throws IOException {
        try {
            if (!decoders.forget(SparkplugSettings.FORMAT, topic)) {
                throw unknown(topic);
            }
        } catch (SetupException | UnavailableException e) {
            throw new IOException(e.getMessage(), e);
        }
        audit.add(topic, "removed it from the Sparkplug nodes");
    }

    private static ProblemException unknown(@Nullable String topic) {
        return ProblemException.notFound("No Sparkplug node or device has the topic " + topic + ".");
    }

    @POST
    @Path("commands")
    @Operation(value = "Writes a value to a Sparkplug metric, as an NCMD or DCMD", status = 204)
    public void command(JsonNode json) throws IOException {
        Body body = new Body(json, "topic", "field", "value");
        String topic = body.text("topic");
        String field = body.text("field");
        if (!json.has("value")) {
            throw ProblemException.badRequest("The body must have value.");
        }
        String shown = json.get("value").toString();
        String deed = "set " + field + " to "
                + (shown.length() > AUDITED_CHARACTERS ? shown.substring(0, AUDITED_CHARACTERS) + "…" : shown);
        try {
            Command sent = decoders.command(SparkplugSettings.FORMAT, topic, field, value(json.get("value")))
                    .orElseThrow(() -> ProblemException.notFound(
                            "No Sparkplug birth has the metric " + field + " at " + topic + "."));
            audit.add(topic, deed + " by a command on " + sent.message().topic());
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest(e.getMessage() + ".");
        } catch (UnconfirmedException e) {
            audit.add(topic, "may have " + deed + ": " + e.getMessage());
            throw new ProblemException(504, e.getMessage() + ".");
        } catch (SetupException | UnavailableException e) {
            audit.add(topic, "tried to " + deed + ": " + e.getMessage());
            throw new ProblemException(e instanceof SetupException ? 403 : 409, e.getMessage() + ".");
        }
    }

    private static Value value(JsonNode json) {
        if (json.isIntegralNumber()) {
            BigInteger number = json.bigIntegerValue();
            if (number.signum() >= 0 && number.bitLength() <= Long.SIZE) {
                return Value.ofUnsigned(number.longValue());
            }
            return json.canConvertToLong() ? Value.of(json.longValue()) : Value.ofJson(json.toString());
        }
        return switch (json.getNodeType()) {
            case NUMBER ->
                Double.isFinite(json.doubleValue()) ? Value.of(json.doubleValue()) : Value.ofJson(json.toString());
            case BOOLEAN -> Value.of(json.booleanValue());
            case STRING -> Value.of(json.textValue());
            case NULL -> Value.NULL;
            default -> Value.ofJson(json.toString());
        };
    }
}
