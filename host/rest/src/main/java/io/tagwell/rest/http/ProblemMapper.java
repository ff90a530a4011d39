package io.tagwell.rest.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tagwell.engine.access.SignInException;
import io.tagwell.engine.config.ConfigException;
import io.tagwell.engine.delivery.NotPossibleException;
import io.tagwell.engine.model.compile.FaultyModelException;
import io.tagwell.launcher.service.Deployment;
import io.tagwell.runtime.settings.Problem;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.NoSuchElementException;
import org.eclipse.jetty.http.HttpStatus;
import org.glassfish.jersey.message.internal.HeaderValueException;
import org.glassfish.jersey.server.ParamException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes an RFC 9457 problem document of every failure. */
public final class ProblemMapper implements ExceptionMapper<Throwable> {
    public static final String MEDIA_TYPE = "application/problem+json";
    public static final int RETRY_SECONDS = 5;
    public static final int THROTTLE_SECONDS = 60;

    private static final Logger LOG = LoggerFactory.getLogger(ProblemMapper.class);

    public static ObjectNode document(int status, @Nullable String detail) {
        String title = HttpStatus.getMessage(status);
        return Json.object()
                .put("type", "about:blank")
                .put("title", title)
                .put("status", status)
                .put("detail", detail == null ? title : detail);
    }

    @Override
    public Response toResponse(Throwable failure) {
        ObjectNode problem = describe(failure);
        int status = problem.path("status").asInt();
        // The original has the Allow header of a 405.
        Response.ResponseBuilder reply = failure instanceof WebApplicationException web
                ? Response.fromResponse(web.getResponse())
                : Response.ok();
        if (status == 401) {
            reply.header(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        } else if (failure instanceof SignInException && status == 429) {
            reply.header(HttpHeaders.RETRY_AFTER, THROTTLE_SECONDS);
        } else if (status == 503) {
            reply.header(HttpHeaders.RETRY_AFTER, RETRY_SECONDS);
        }
        return reply.status(status).type(MEDIA_TYPE).entity(problem).build();
    }

    private static ObjectNode withErrors(ObjectNode document, List<Problem> problems) {
        ArrayNode errors = document.putArray("errors");
        problems.forEach(each -> errors.addObject().put("path", each.path()).put("detail", each.message()));
        return document;
    }

    private static ObjectNode describe(Throwable failure) {
        if (failure instanceof ProblemException problem) {
            return document(problem.status(), problem.getMessage()).setAll(problem.members());
        } else if (failure instanceof SignInException refusal) {
            int status = switch (refusal.reason()) {
                case WRONG -> 401;
                case THROTTLED -> 429;
                case BUSY -> 503;
            };
            return document(status, refusal.getMessage());
        } else if (failure instanceof ConfigException.Forbidden forbidden) {
            return withErrors(document(403, forbidden.getMessage()), forbidden.problems());
        } else if (failure instanceof ConfigException.Invalid invalid) {
            return withErrors(document(400, invalid.getMessage()), invalid.problems());
        } else if (failure instanceof FaultyModelException faulty) {
            return withErrors(document(422, faulty.getMessage()), faulty.faults());
        } else if (failure instanceof ConfigException.Conflict || failure instanceof Deployment.RefusedException) {
            return document(409, failure.getMessage());
        } else if (failure instanceof ConfigException.NotFound || failure instanceof NoSuchElementException) {
            return document(404, failure.getMessage());
        } else if (failure instanceof NotPossibleException refusal) {
            return document(refusal.forNow() ? 409 : 400, refusal.getMessage());
        } else if (failure instanceof ParamException parameter) {
            String cause = parameter.getCause() instanceof Parameters.BadValueException bad
                    ? bad.getMessage()
                    : "is not valid";
            return document(400, "The parameter " + parameter.getParameterName() + " " + cause + ".");
        } else if (failure instanceof HeaderValueException) {
            return document(400, failure.getMessage());
        } else if (failure instanceof WebApplicationException web) {
            int status = web.getResponse().getStatus();
            return document(status, status == 404 ? "There is no such route. /api/openapi.json lists them." : null);
        } else if (failure instanceof IOException || failure instanceof UncheckedIOException) {
            LOG.debug("A request failed", failure);
            return document(503, failure.getMessage());
        }
        LOG.error("A request failed", failure);
        return document(500, "The hub failed unexpectedly. Its log has the cause.");
    }
}
