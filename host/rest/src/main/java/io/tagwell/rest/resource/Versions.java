package io.tagwell.rest.resource;

import io.tagwell.engine.config.Precondition;
import io.tagwell.engine.config.Versioned;
import io.tagwell.rest.http.ProblemMapper;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;

/** Versions as HTTP has them: {@code ETag} in a reply, and {@code If-Match} or {@code If-None-Match} in an edit. */
final class Versions {
    private Versions() {}

    static Response reply(Versioned versioned) {
        return ok(versioned.view(), versioned.version()).build();
    }

    static Response.ResponseBuilder ok(Object entity, String version) {
        return Response.ok(entity).tag(version).header(HttpHeaders.CACHE_CONTROL, "no-store");
    }

    /** A refusal has the present version, so that a client can overwrite just that one. */
    static Precondition of(Request request) {
        return version -> {
            EntityTag tag = version == null ? null : new EntityTag(version);
            Response.ResponseBuilder refusal =
                    tag == null ? request.evaluatePreconditions() : request.evaluatePreconditions(tag);
            if (refusal != null) {
                String detail = "Someone else has " + (tag == null ? "deleted" : "changed")
                        + " this meanwhile, so nothing was done. Look at it again, and then repeat your change.";
                throw new WebApplicationException(refusal.tag(tag)
                        .type(ProblemMapper.MEDIA_TYPE)
                        .entity(ProblemMapper.document(412, detail))
                        .build());
            }
        };
    }
}
