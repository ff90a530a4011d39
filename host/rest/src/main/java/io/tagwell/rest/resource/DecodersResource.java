package io.tagwell.rest.resource;

import io.tagwell.engine.decoders.DecoderStatus;
import io.tagwell.engine.decoders.Decoders;
import io.tagwell.engine.events.Events;
import io.tagwell.engine.hub.Hub;
import io.tagwell.rest.http.Operation;
import io.tagwell.rest.http.ProblemException;
import jakarta.inject.Inject;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.SecurityContext;
import java.io.IOException;

@Path("/api/decoders")
public final class DecodersResource {
    private final Decoders decoders;
    private final Audit audit;

    @Inject
    public DecodersResource(Hub hub, @Context SecurityContext caller) {
        decoders = hub.engine().decoders();
        audit = new Audit(hub.events(), caller);
    }

    @DELETE
    @Path("{format}")
    @Operation(value = "Discards the cursor of a format that no rule names and no plugin offers", status = 204)
    public void discard(@PathParam("format") String format) throws IOException {
        String known = decoders.status().stream()
                .map(DecoderStatus::format)
                .filter(format::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> ProblemException.notFound("There is no decoder " + format + "."));
        if (!decoders.discard(known)) {
            throw new ProblemException(409, "A plugin still offers " + known + ", or Ingest:Decoders names it.");
        }
        audit.add(Events.HUB, "discarded the cursor of the decoder " + known);
    }
}
