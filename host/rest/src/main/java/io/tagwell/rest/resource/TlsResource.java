package io.tagwell.rest.resource;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tagwell.engine.access.Role;
import io.tagwell.engine.hub.Hub;
import io.tagwell.engine.tls.CertificateStatus;
import io.tagwell.engine.tls.ServerTls;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;

@Path("/api/tls")
public final class TlsResource {
    private final ServerTls tls;

    @Inject
    public TlsResource(Hub hub) {
        tls = hub.tls();
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    @Operation(value = "Shows the certificate in service", role = Role.VIEWER)
    public CertificateStatus certificate() {
        return tls.certificate().orElseThrow(() -> ProblemException.notFound("No certificate is in service."));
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
