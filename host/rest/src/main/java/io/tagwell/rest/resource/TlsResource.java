package io.tagwell.rest.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.tagwell.engine.access.Role;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.tls.CertificateStatus;
import io.tagwell.engine.tls.PastedCertificate;
import io.tagwell.engine.tls.ServerTls;
import io.tagwell.rest.http.Body;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import io.tagwell.store.disk.LocalDisk;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;
import java.time.Clock;

@Path("/api/tls")
@Singleton
public final class TlsResource {
    private final ServerTls tls;
    private final PastedCertificate pasted;
    private final Events events;

    @Inject
    public TlsResource(Hub hub) {
        tls = hub.tls();
        pasted = new PastedCertificate(hub.home(), new LocalDisk(), hub.configuration(), Clock.systemUTC());
        events = hub.events();
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(value = "Shows the certificate in service", role = Role.VIEWER)
    public CertificateStatus certificate() {
        return tls.certificate().orElseThrow(() -> ProblemException.notFound("No certificate is in service."));
    }

    @PUT
    @Path("certificate")
    @Produces(MediaType.APPLICATION_JSON)
    @Operation("Checks a certificate and its key, given as PEM text, and makes them the hub's")
    public CertificateStatus install(JsonNode json, @Context SecurityContext caller) throws IOException {
        Body body = new Body(json, "certificate", "key");
        CertificateStatus installed = pasted.install(body.text("certificate"), body.text("key"));
        new Audit(events, caller).add(Events.HUB, "installed the TLS certificate of " + installed.subject());
        return installed;
    }

    @GET
    @Path("ca.crt")
    @Operation(
            value = "Gives the certificate of the hub's own authority, for devices to trust",
            role = Role.VIEWER,
            confined = true)
    public Response authority() {
        String pem = tls.authorityPem()
                .orElseThrow(() -> ProblemException.notFound(
                        "The hub uses its own authority only with Tls:Enabled and no Tls:CertFile."));
        return Response.ok(pem.getBytes(UTF_8), "application/x-pem-file")
                .header("Content-Disposition", "attachment; filename=tagwell-ca.crt")
                .build();
    }
}
