package io.tagwell.rest.resource;

import io.tagwell.api.mqtt.Message;
import io.tagwell.api.mqtt.Qos;
import io.tagwell.api.mqtt.Topics;
import io.tagwell.engine.access.Namespace;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Engine;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.records.Origin;
import io.tagwell.rest.http.Caller;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.rest.http.Required;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

@Path("/api/publish")
@Singleton
public final class PublishResource {
    /** Any request may hold this much. It is also what the reject feed gets of an oversized payload. */
    private static final int START_BYTES = 64 << 10;

    private static final int MAX_BYTES = Message.MAX_PAYLOAD_BYTES;
    private static final int WAIT_SECONDS = 20;

    private final Engine engine;
    private final Events events;

    /** The bytes of larger payloads that may be in hand at once. Decoding takes several times as much. */
    private final Semaphore room = new Semaphore(
            (int) Math.max(
                    MAX_BYTES, Math.min(4L * MAX_BYTES, Runtime.getRuntime().maxMemory() / 32)),
            true);

    @Inject
    public PublishResource(Hub hub) {
        engine = hub.engine();
        events = hub.events();
    }

    @POST
    @Operation(
            value = "Stores the body as a message, whatever its content type",
            status = 204,
            clients = true,
            role = Role.ENGINEER,
            confined = true,
            audited = false)
    public void publish(
            @Context SecurityContext security,
            @QueryParam("topic") @Required String topic,
            @QueryParam("retain") @DefaultValue("false") boolean retain,
            @HeaderParam(HttpHeaders.CONTENT_LENGTH) @Nullable Long declared,
            @HeaderParam(HttpHeaders.CONTENT_ENCODING) @DefaultValue("identity") String encoding,
            InputStream body)
            throws IOException, InterruptedException {
        if (!encoding.equalsIgnoreCase("identity")) {
            throw new ProblemException(415, "Send the payload as it is, without a Content-Encoding.");
        }
        byte[] start = body.readNBytes(START_BYTES);
        Caller caller = Caller.of(security);
        if (!caller.mayPublish(topic)) {
            String reason = Namespace.isReserved(topic)
                    ? "Nothing is stored under _errors or _ingress"
                    : (caller.role().isEmpty() ? "The client " : "") + caller.name() + " may not publish to this topic";
            engine.refuse(
                    Origin.REST,
                    new Message(topic, start, Qos.AT_LEAST_ONCE, false),
                    declared == null ? start.length : declared,
                    reason);
            throw new ProblemException(403, reason);
        }
        if (start.length < START_BYTES) {
            store(topic, retain, start, start.length);
        } else if (declared != null && declared > MAX_BYTES) {
            store(topic, retain, start, declared);
        } else {
            storeLarge(topic, retain, start, body, declared == null ? MAX_BYTES : declared.intValue());
        }
        // A program's messages are data, and would crowd everything else out of the audit trail.
        if (caller.session().isPresent()) {
            new Audit(events, security).add(topic, "published a message");
        }
    }

    private void storeLarge(String topic, boolean retain, byte[] start, InputStream rest, int mostBytes)
            throws IOException, InterruptedException {
        if (!room.tryAcquire(mostBytes, WAIT_SECONDS, TimeUnit.SECONDS)) {
            throw new ProblemException(503, "The hub is busy with other large messages.");
        }
        try {
            byte[] payload = Arrays.copyOf(start, mostBytes);
            int length = start.length + rest.readNBytes(payload, start.length, mostBytes - start.length);
            if (rest.read() >= 0) {
                store(topic, retain, start, length + 1L);
            } else {
                store(topic, retain, length == mostBytes ? payload : Arrays.copyOf(payload, length), length);
            }
        } finally {
            room.release(mostBytes);
        }
    }

    private void store(String topic, boolean retain, byte[] payload, long payloadBytes) throws IOException {
        Optional<String> refusal =
                engine.publish(Origin.REST, new Message(topic, payload, Qos.AT_LEAST_ONCE, retain), payloadBytes);
        if (refusal.isPresent()) {
            int status = Topics.fault(topic).isPresent() ? 400 : 422;
            throw new ProblemException(payloadBytes > MAX_BYTES ? 413 : status, refusal.get());
        }
    }
}
